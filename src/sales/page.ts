import { pathToFileURL } from 'node:url';
import type { PublicSale } from '../contract/sale-document.ts';
import { escapeHtml, type WebPage, webFile, webPage } from '../platform/http/web-page.ts';

/** This module is built from web/buyer/prerender.tsx. */
const { prerender }: { prerender(sale: PublicSale): { lang: string; markup: string } } = await import(
  pathToFileURL(webFile('buyer', 'prerender.js')).href
);

const MAX_IMAGE_ORIGINS = 20;
const PLAIN_ORIGIN = /^https?:\/\/[\w.:-]+$/;

/** Renders the buyer's page. `apiUrl` is for a copy that is served from somewhere else. */
export function renderPage(sale: PublicSale, apiUrl?: string): WebPage {
  const { lang, markup } = prerender(sale);
  const origins = [...new Set(sale.items.flatMap(({ imageUrl }) => (imageUrl ? [new URL(imageUrl).origin] : [])))];
  const images =
    origins.length > MAX_IMAGE_ORIGINS ? ['https:'] : origins.filter((origin) => PLAIN_ORIGIN.test(origin));
  const data = JSON.stringify({ sale, apiUrl: apiUrl ?? '..' }).replaceAll('<', '\\u003c');
  return webPage('buyer', {
    lang,
    title: sale.name,
    base: '',
    allow: `img-src ${['data:', ...images].join(' ')}; connect-src ${apiUrl ? new URL(apiUrl).origin : "'self'"}`,
    head: `\n<meta name="description" content="${escapeHtml(sale.description ?? sale.name)}">`,
    body: `<div id="page">${markup}</div><script id="data" type="application/json">${data}</script>`,
  });
}
