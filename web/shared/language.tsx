import { useEffect, useState } from 'preact/hooks';
import { localStore } from './storage.ts';

/** Each language's tag, and the name that its speakers know it by. */
const LANGUAGES = { en: 'English', 'zh-Hans': '中文' };
export type Language = keyof typeof LANGUAGES;
const TAGS = Object.keys(LANGUAGES) as Language[];

function browserLanguage(): Language {
  const primary = (tag: string) => tag.toLowerCase().split('-')[0];
  return TAGS.find((tag) => primary(tag) === primary(navigator.language)) ?? 'en';
}

/** Starts as `first`, which is what was pre-rendered, then follows the visitor's choice or their browser. */
export function useLanguage(first: Language): [Language, (language: Language) => void] {
  const [language, setLanguage] = useState(first);
  useEffect(() => setLanguage(localStore.get<Language>('language') ?? browserLanguage()), []);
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
  return (
    <>
      {TAGS.filter((tag) => tag !== language).map((tag) => (
        <button key={tag} type="button" class="link" lang={tag} onClick={() => onChoose(tag)}>
          {LANGUAGES[tag]}
        </button>
      ))}
    </>
  );
}
