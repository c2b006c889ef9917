import { pathToFileURL } from 'node:url';
import type { PageData } from '../contract/storefront.ts';
import type { WebPage } from '../platform/http/web-page.ts';
import { escapeHtml, webFile, webPage } from '../platform/http/web-page.ts';
import { paletteOf } from './colours.ts';

/** This module is built from web/buyer/prerender.tsx. */
const { prerender }: { prerender(data: PageData): { lang: string; title: string; markup: string } } = await import(
  pathToFileURL(webFile('buyer', 'prerender.js')).href
);

const MAX_IMAGE_ORIGINS = 20;
const PLAIN_ORIGIN = /^https?:\/\/[\w.:-]+$/;

/** Renders one of the buyers' pages. `base` leads from its address to the folder that holds `assets`. */
export function renderPage(data: PageData, base = ''): WebPage {
  const { lang, title, markup } = prerender(data);
  const { fill, onFill, onLight, onDark } = paletteOf(data.look.accent);
  const api = URL.canParse(data.apiUrl) ? new URL(data.apiUrl).origin : "'self'";
  const description = ('sale' in data && data.sale.description) || title;
  const json = JSON.stringify(data).replaceAll('<', '\\u003c');
  return webPage('buyer', {
    lang,
    title,
    base,
    allow: `img-src ${['data:', api, ...imageOriginsOf(data)].join(' ')}; connect-src ${api}`,
    head: `\n<meta name="description" content="${escapeHtml(description)}">`,
    style: `:root{--fill:${fill};--on-fill:${onFill};--accent-on-light:${onLight};--accent-on-dark:${onDark}}`,
    body: `<div id="page">${markup}</div><script id="data" type="application/json">${json}</script>`,
  });
}

function imageOriginsOf(data: PageData): string[] {
  const pictured = 'sale' in data ? [data.sale, ...data.sale.items] : 'sales' in data ? data.sales : [];
  const gallery = ('sale' in data && data.sale.gallery) || [];
  const urls = [data.look.logoUrl, data.look.imageUrl, ...gallery, ...pictured.map(({ imageUrl }) => imageUrl)];
  const origins = [...new Set(urls.flatMap((url) => (url ? [new URL(url).origin] : [])))];
  return origins.length > MAX_IMAGE_ORIGINS ? ['https:'] : origins.filter((origin) => PLAIN_ORIGIN.test(origin));
}
