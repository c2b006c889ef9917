import { type ComponentChildren, hydrate } from 'preact';
import type { PageData } from '../../src/contract/storefront.ts';
import { keptOrderLink } from './order-link.ts';
import { SalePage } from './sale-page.tsx';
import { Storefront } from './storefront.tsx';
import { guardTaps } from './taps.ts';
import { takeTokenFromAddress } from './token.ts';
import './page.css';

const data: PageData = JSON.parse(document.getElementById('data')?.textContent ?? '');
const apiUrl = new URL(data.apiUrl, location.href).href;

function show(content: ComponentChildren): void {
  const page = document.getElementById('page') as HTMLElement;
  hydrate(<Storefront data={{ ...data, apiUrl }}>{content}</Storefront>, page);
  guardTaps(page);
}

const link = data.kind === 'sale' && keptOrderLink(data.sale.id);
if (data.kind !== 'sale')
  void import('./other-pages.tsx').then(({ OtherPage }) => show(<OtherPage data={{ ...data, apiUrl }} />));
else if (link)
  void import('./linked-order.tsx').then(({ LinkedOrder }) => {
    // What the server has rendered is the sale, and not this.
    document.querySelector('main')?.remove();
    show(<LinkedOrder first={data.sale} apiUrl={apiUrl} link={link} />);
  });
else if (!takeTokenFromAddress(apiUrl, data.sale.id))
  show(<SalePage first={data.sale} look={data.look} apiUrl={apiUrl} />);
