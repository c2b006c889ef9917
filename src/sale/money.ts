import { invalid } from './refusals.ts';

const MAX_MINOR_UNITS = 1e14;
const CURRENCIES = new Set(Intl.supportedValuesOf('currency'));

export function decimalsOf(currency: string): number {
  if (!CURRENCIES.has(currency)) throw invalid(`currency "${currency}" is not an ISO 4217 code, such as CNY or USD.`);
  return new Intl.NumberFormat('en', { style: 'currency', currency }).resolvedOptions().maximumFractionDigits ?? 2;
}

/** From a decimal string, which the schema has checked, to minor units. */
export function parseMoney(field: string, amount: string, decimals: number): number {
  const [whole = '', fraction = ''] = amount.split('.');
  if (fraction.length > decimals)
    throw invalid(`${field} "${amount}" has more than the currency's ${decimals} decimals.`);
  const minorUnits = Number(whole + fraction.padEnd(decimals, '0'));
  if (minorUnits > MAX_MINOR_UNITS) throw invalid(`${field} "${amount}" is too large.`);
  return minorUnits;
}

export function formatMoney(minorUnits: number | bigint, decimals: number): string {
  if (decimals === 0) return String(minorUnits);
  const digits = String(minorUnits).padStart(decimals + 1, '0');
  return `${digits.slice(0, -decimals)}.${digits.slice(-decimals)}`;
}
