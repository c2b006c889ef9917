import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { staff } from '../languages/en.ts';
import { DEFAULT_LANGUAGE, wordsIn } from '../shared/languages.ts';

export type StaffWords = typeof staff;

const PARTS = import.meta.glob<StaffWords>('../languages/*.ts', { eager: true, import: 'staff' });

export const wordsOf = (language: string) => wordsIn(PARTS, language);
export const Words = createContext(wordsOf(DEFAULT_LANGUAGE));
export const useWords = () => useContext(Words);
