import { renderToString } from 'preact-render-to-string';
import type { PublicSale } from '../../src/client/index.ts';
import { Page } from './page.tsx';
import { languageOf } from './words.ts';

export function prerender(sale: PublicSale) {
  return { lang: languageOf(sale), markup: renderToString(<Page first={sale} apiUrl="" />) };
}
