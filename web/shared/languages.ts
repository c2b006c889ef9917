export interface Language {
  tag: string;
  /** Its speakers know it by this name. */
  name: string;
  /** A page whose title has such letters is rendered in this language until the visitor's own is known. */
  script?: RegExp;
}

const FILES = import.meta.glob<Language>('../languages/*.ts', { eager: true, import: 'language' });
export const LANGUAGES = Object.values(FILES);
export const DEFAULT_LANGUAGE = 'en';

/** Picks one language's part out of the same part of every file. Each page bundles only the part that it asks for. */
export function wordsIn<Words>(parts: Record<string, Words>, tag: string): Words {
  const fileOf = (wanted: string) => Object.keys(FILES).find((file) => FILES[file]?.tag === wanted);
  return parts[fileOf(tag) ?? fileOf(DEFAULT_LANGUAGE) ?? ''] as Words;
}

export const languageOfText = (text: string) =>
  LANGUAGES.find(({ script }) => script?.test(text))?.tag ?? DEFAULT_LANGUAGE;

/** Gives the first of someone's preferred languages that there are words for. Regions and scripts do not count. */
export function bestLanguage(preferred: readonly string[]): string | undefined {
  const primary = (tag: string) => tag.toLowerCase().split(/[-_]/)[0];
  return preferred.flatMap((wanted) => LANGUAGES.filter(({ tag }) => primary(tag) === primary(wanted)))[0]?.tag;
}
