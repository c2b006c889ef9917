import { isCurrency } from '../contract/currencies.ts';
import { mayMeanThousands } from '../contract/money.ts';
import { invalid } from '../contract/refusals.ts';

const NUMBER =
  /^(?<whole>\d+|[1-9]\d{0,2}(?<group>[,.' ’])\d{3}(?:\k<group>\d{3})*)(?:(?<point>[.,])(?<fraction>\d+))?$/;

/** The ways in which a price or its header may name a currency, the longest first. */
export function marksOf(currency: string): string[] {
  const symbols = (['symbol', 'narrowSymbol'] as const).flatMap((currencyDisplay) =>
    new Intl.NumberFormat('en', { style: 'currency', currency, currencyDisplay })
      .formatToParts(0)
      .filter(({ type }) => type === 'currency')
      .map(({ value }) => value),
  );
  return [currency, ...(currency === 'CNY' ? ['人民币', 'RMB', '元'] : []), ...symbols];
}

export const namesACurrency = (text: string) => isCurrency(text.toUpperCase()) || /\p{Sc}|元/u.test(text);

/** Only the given currency's marks are taken off, so that a price in another currency is refused. */
export function withoutMarks(text: string, marks: string[]): string {
  return marks.reduce((rest, mark) => rest.replace(mark, ''), text.normalize('NFKC').toUpperCase()).trim();
}

/**
 * Turns a number as people write it into a plain decimal string. A refusal begins with the name of the field.
 * `separator` is that of the CSV file: commas separate cells only where the point is the decimal mark.
 */
export function readNumber(field: string, written: string, decimals: number, separator?: string): string {
  const text = written.normalize('NFKC');
  const quoted = `${field} "${written.slice(0, 40)}"`;
  if (mayMeanThousands(text)) {
    if (separator === ',' && text.includes(',')) return text.replace(',', '');
    if (decimals === 3) return text.replace(',', '.');
    throw invalid(`${quoted} may mean thousands or decimals. Write it with no thousands separator.`);
  }
  const { whole, group, point, fraction = '' } = NUMBER.exec(text)?.groups ?? {};
  if (!whole || (group && group === point)) {
    throw invalid(`${quoted} is not a plain number, such as ${decimals ? '1299.50' : '1299'}.`);
  }
  const digits = fraction.replace(/0+$/, '');
  if (decimals === 0 && digits) throw invalid(`${quoted} is not a whole number.`);
  return whole.replace(/\D/g, '') + (digits && `.${digits}`);
}
