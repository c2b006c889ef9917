import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Language } from '../shared/language.tsx';
import { en } from './words-en.ts';
import { zh } from './words-zh.ts';

export const WORDS: Record<Language, typeof en> = { en, 'zh-Hans': zh };
export const Words = createContext(en);
export const useWords = () => useContext(Words);
