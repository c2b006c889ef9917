import { useEffect, useState } from 'preact/hooks';
import { bestLanguage, DEFAULT_LANGUAGE, LANGUAGES } from './languages.ts';
import { localStore } from './storage.ts';

/** Starts as `first`, which is what was pre-rendered, then follows the visitor's choice or their browser. */
export function useLanguage(first: string): [string, (language: string) => void] {
  const [language, setLanguage] = useState(first);
  useEffect(() => {
    const asked = [localStore.get<string>('language'), new URLSearchParams(location.search).get('lang')];
    setLanguage(bestLanguage([...asked.map((tag) => tag ?? ''), ...navigator.languages]) ?? DEFAULT_LANGUAGE);
  }, []);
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

export function LanguageSwitch({ language, onChoose }: { language: string; onChoose(language: string): void }) {
  return (
    <>
      {LANGUAGES.filter(({ tag }) => tag !== language).map(({ tag, name }) => (
        <button key={tag} type="button" class="link" lang={tag} onClick={() => onChoose(tag)}>
          {name}
        </button>
      ))}
    </>
  );
}
