import type { ComponentChildren } from 'preact';
import type { PageData } from '../../src/contract/storefront.ts';
import { LanguageSwitch, useLanguage } from '../shared/language.tsx';
import { languageOfText } from '../shared/languages.ts';
import { Picture, PictureServer } from '../shared/picture.tsx';
import type { BuyerWords } from './words.ts';
import { useWords, Words, wordsOf } from './words.ts';

export const titleOf = (data: PageData, words: BuyerWords) =>
  'sale' in data ? data.sale.name : (data.look.name ?? words.flashSales);

/** Everyone gets the same bytes, so until the script runs a page speaks the language of the names on it. */
export const firstLanguageOf = (data: PageData) =>
  languageOfText('sale' in data ? data.sale.name : `${data.look.name} ${'sales' in data && data.sales[0]?.name}`);

/** Wraps each of the buyers' pages in the shop's look. */
export function Storefront({ data, children }: { data: PageData; children: ComponentChildren }) {
  const [language, setLanguage] = useLanguage(firstLanguageOf(data));
  const words = wordsOf(language);
  const { look } = data;
  const brand = (
    <>
      <Picture url={look.logoUrl} />
      {look.name ?? (data.kind === 'queue' ? undefined : words.flashSale)}
    </>
  );
  return (
    <Words.Provider value={words}>
      <PictureServer.Provider value={data.apiUrl}>
        {data.kind === 'embed' ? (
          children
        ) : (
          <>
            <header>
              {look.homeUrl ? (
                <a class="brand" href={look.homeUrl}>
                  {brand}
                </a>
              ) : (
                <p class="brand">{brand}</p>
              )}
              <LanguageSwitch language={language} onChoose={setLanguage} />
            </header>
            {children}
            <Footer data={data} />
          </>
        )}
      </PictureServer.Provider>
    </Words.Provider>
  );
}

function Footer({ data: { kind, look, apiUrl } }: { data: PageData }) {
  const words = useWords();
  const links = [
    [words.allSales, kind !== 'list' && kind !== 'queue' && `${apiUrl.replace(/\/$/, '')}/s/`],
    [words.backToShop, look.homeUrl],
    [words.terms, look.termsUrl],
    [words.privacy, look.privacyUrl],
  ] as const;
  return (
    <footer class="fine">
      {links.map(
        ([name, href]) =>
          href && (
            <a key={href} class="link" href={href}>
              {name}
            </a>
          ),
      )}
    </footer>
  );
}
