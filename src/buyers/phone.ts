import { plainText } from '../contract/typed-text.ts';

/** No calling code begins another, and every one that is not listed here has three digits. */
const CALLING_CODE = /^(?:1|7|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|[1-9]\d\d)/;
const CALLING_CODES = [
  ...new Set(Array.from({ length: 900 }, (_code, index) => CALLING_CODE.exec(String(100 + index))?.[0])),
];

/** Says whether this is a number in the one spelling that is stored, as in +8613800138000. */
export const isPhoneNumber = (text: string) => /^\+[1-9]\d{6,14}$/.test(text);

/** Gives what may be a phone number without its punctuation, and undefined for any other text. */
export function foldPhone(text: string): string | undefined {
  if (text.length > 30 || /[A-Za-z]/.test(text)) return undefined;
  const folded = plainText(text)
    .replace('(0)', '')
    .replace(/[\s().\p{Pd}]/gu, '');
  return /^\+?\d{7,17}$/.test(folded) ? folded : undefined;
}

/** Gives the ways in which people write a number: with its calling code, and as it is dialled at home. */
export function spellingsOf(folded: string): string[] {
  if (!isPhoneNumber(folded)) return [folded];
  const digits = folded.slice(1);
  const national = digits.replace(CALLING_CODE, '');
  return [folded, digits, `00${digits}`, national, `0${national}`];
}

/** Gives every number of which this could be a spelling. */
export function numbersMeantBy(folded: string): string[] {
  const digits = folded.replace(/^\+|^0{1,2}/, '');
  return folded.startsWith('+') ? [folded] : ['', ...CALLING_CODES].map((code) => `+${code}${digits}`);
}
