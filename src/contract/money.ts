import { invalid } from './refusals.ts';

const MAX_MINOR_UNITS = 1e14;

/** Whether a number such as 1.200 or 1,200 is a thousand to some writers and a fraction to others. */
export const mayMeanThousands = (text: string) => /^[1-9]\d{0,2}[.,]\d{3}$/.test(text);

/** Turns a decimal string, whose shape the schema has checked, into minor units. Zeros may pad the fraction. */
export function parseMoney(field: string, amount: string, decimals: number): number {
  const [whole = '', padded = ''] = amount.split('.');
  const fraction = padded.replace(/0+$/, '');
  if (fraction.length > decimals) {
    throw invalid(`${field} "${amount}" has more than the currency's ${decimals} decimals.`);
  }
  if (decimals < 3 && mayMeanThousands(amount)) {
    throw invalid(`${field} "${amount}" may mean thousands or decimals. The currency has ${decimals} decimals.`);
  }
  const minorUnits = Number(whole + fraction.padEnd(decimals, '0'));
  if (minorUnits > MAX_MINOR_UNITS) throw invalid(`${field} "${amount}" is too large.`);
  return minorUnits;
}

export function formatMoney(minorUnits: number | bigint, decimals: number): string {
  if (decimals === 0) return String(minorUnits);
  const digits = String(minorUnits).padStart(decimals + 1, '0');
  return `${digits.slice(0, -decimals)}.${digits.slice(-decimals)}`;
}

/** Whether two decimal strings are the same amount, however each is padded. */
export function isSameAmount(a: string, b: string): boolean {
  const bare = (amount: string) =>
    amount
      .replace(/^0+/, '')
      .replace(/(\.\d*?)0*$/, '$1')
      .replace(/\.$/, '');
  return a === b || bare(a) === bare(b);
}
