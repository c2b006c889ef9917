import { formatMoney, mayMeanThousands } from '../../src/contract/money.ts';
import { plainText } from '../../src/contract/typed-text.ts';
import { instantOf, wallTimeOf } from '../../src/contract/wall-time.ts';
import type { StaffWords } from './words.ts';

// Each of these reads what was typed, or throws a sentence in the operator's language.

/** `1.000` and `1,000` are a thousand to some people and one to others, so a count is digits and nothing else. */
export function readCount(text: string, t: StaffWords, least = 0): number {
  if (!/^\d{1,9}$/.test(plainText(text))) throw new Error(t.wholeNumber);
  if (Number(plainText(text)) < least) throw new Error(t.faults.atLeast(least));
  return Number(plainText(text));
}

/** A comma serves as the decimal point, unless it may stand for thousands. */
export function readPrice(typed: string, decimals: number, t: StaffWords): string {
  const text = plainText(typed).replace(',', '.');
  const [whole, fraction = ''] = /^\d{1,12}(?:\.(?=\d)(\d*?)0*)?$/.exec(text) ?? [];
  const isClear = !mayMeanThousands(text) || (decimals >= 3 && !typed.includes(','));
  if (whole && isClear && fraction.length <= decimals) return text;
  throw new Error(t.faults.price(formatMoney(1990, decimals)));
}

export function readUrl(typed: string, t: StaffWords): string {
  const url = /^\w+:/.test(typed.trim()) ? typed.trim() : `https://${typed.trim()}`;
  if (/^https?:\/\/\S+$/i.test(url) && URL.canParse(url)) return url;
  throw new Error(t.faults.url);
}

/** Gives the instant at which a clock in the zone shows this time, unless the clocks skip it. */
export function readTime(wall: string, zone: string, t: StaffWords): string {
  const instant = instantOf(wall, zone);
  if (wallTimeOf(instant, zone).startsWith(wall)) return new Date(instant).toISOString();
  throw new Error(t.skippedTime);
}

export const randomTag = () => Math.random().toString(36).slice(2, 7).padEnd(5, '0');

/** Makes an id from a name, so that nobody has to think of one. */
export function idFrom(name: string, tag: string): string {
  const words =
    name
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? [];
  return [...words.slice(0, 5).map((word) => word.slice(0, 10)), tag].join('-');
}
