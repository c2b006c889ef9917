import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { buyer } from '../languages/en.ts';
import { DEFAULT_LANGUAGE, wordsIn } from '../shared/languages.ts';

export type BuyerWords = typeof buyer;

const PARTS = import.meta.glob<BuyerWords>('../languages/*.ts', { eager: true, import: 'buyer' });

export const wordsOf = (language: string) => wordsIn(PARTS, language);
export const Words = createContext(wordsOf(DEFAULT_LANGUAGE));
export const useWords = () => useContext(Words);
