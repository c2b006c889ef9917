import { renderToString } from 'preact-render-to-string';
import type { PageData } from '../../src/contract/storefront.ts';
import { OtherPage } from './other-pages.tsx';
import { SalePage } from './sale-page.tsx';
import { firstLanguageOf, Storefront, titleOf } from './storefront.tsx';
import { wordsOf } from './words.ts';

export function prerender(data: PageData) {
  const lang = firstLanguageOf(data);
  const content =
    data.kind === 'sale' ? (
      <SalePage first={data.sale} look={data.look} apiUrl={data.apiUrl} />
    ) : (
      <OtherPage data={data} />
    );
  return {
    lang,
    title: titleOf(data, wordsOf(lang)),
    markup: renderToString(<Storefront data={data}>{content}</Storefront>),
  };
}
