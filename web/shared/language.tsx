import { useEffect, useState } from 'preact/hooks';
import { localStore } from './storage.ts';

export type Language = 'en' | 'zh-Hans';

/** Starts as `first`, which is what was pre-rendered, then follows the visitor's choice or their browser. */
export function useLanguage(first: Language): [Language, (language: Language) => void] {
  const [language, setLanguage] = useState(first);
  useEffect(
    () => setLanguage(localStore.get<Language>('language') ?? (/^zh/i.test(navigator.language) ? 'zh-Hans' : 'en')),
    [],
  );
  useEffect(() => {
    document.documentElement.lang = language;
  }, [language]);
  return [
    language,
    (chosen) => {
      localStore.set('language', chosen);
      setLanguage(chosen);
    },
  ];
}

export function LanguageSwitch({ language, onChoose }: { language: Language; onChoose(language: Language): void }) {
  const other = language === 'en' ? 'zh-Hans' : 'en';
  return (
    <button type="button" class="link" lang={other} onClick={() => onChoose(other)}>
      {other === 'en' ? 'English' : '中文'}
    </button>
  );
}
