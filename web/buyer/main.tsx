import { hydrate } from 'preact';
import { Page } from './page.tsx';
import './page.css';

const { sale, apiUrl } = JSON.parse(document.getElementById('data')?.textContent ?? '');
hydrate(
  <Page first={sale} apiUrl={new URL(apiUrl, location.href).href} />,
  document.getElementById('page') as HTMLElement,
);
