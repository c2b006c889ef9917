import { hydrate } from 'preact';
import type { PageData } from '../../src/contract/storefront.ts';
import { Storefront } from './storefront.tsx';
import { takeTokenFromAddress } from './token.ts';
import './page.css';

const data: PageData = JSON.parse(document.getElementById('data')?.textContent ?? '');
const apiUrl = new URL(data.apiUrl, location.href).href;

if (data.kind !== 'sale' || !takeTokenFromAddress(apiUrl)) {
  hydrate(<Storefront data={{ ...data, apiUrl }} />, document.getElementById('page') as HTMLElement);
}
