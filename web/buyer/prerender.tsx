import { renderToString } from 'preact-render-to-string';
import type { PageData } from '../../src/contract/storefront.ts';
import { firstLanguageOf, Storefront, titleOf } from './storefront.tsx';
import { wordsOf } from './words.ts';

export function prerender(data: PageData) {
  const lang = firstLanguageOf(data);
  return { lang, title: titleOf(data, wordsOf(lang)), markup: renderToString(<Storefront data={data} />) };
}
