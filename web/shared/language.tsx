import { useEffect, useState } from 'preact/hooks';
import { lasting } from './storage.ts';

export type Language = 'en' | 'zh-Hans';

/** Starts as `first`, which is what was pre-rendered, then follows the visitor's choice or their browser. */
export function useLanguage(first: Language): [Language, (language: Language) => void] {
  const [language, setLanguage] = useState(first);
  useEffect(
    () => setLanguage(lasting.get<Language>('language') ?? (/^zh/i.test(navigator.language) ? 'zh-Hans' : 'en')),
    [],
  );
  useEffect(() => {
    document.documentElement.lang = language;
  }, [language]);
  return [
    language,
    (chosen) => {
      lasting.set('language', chosen);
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
