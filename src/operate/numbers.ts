import { cellError, type Row } from './table.ts';

const NUMBER =
  /^(?<whole>\d+|[1-9]\d{0,2}(?<group>[,.' ’])\d{3}(?:\k<group>\d{3})*)(?:(?<point>[.,])(?<fraction>\d+))?$/;
const THOUSANDS_OR_DECIMALS = /^[1-9]\d{0,2}([.,])\d{3}$/;

/** Only the sale's own currency is taken off, so that a price in another is refused. */
export function withoutCurrency(text: string, currency: string): string {
  const symbolOf = (currencyDisplay: 'symbol' | 'narrowSymbol') =>
    new Intl.NumberFormat('en', { style: 'currency', currency, currencyDisplay })
      .formatToParts(0)
      .find(({ type }) => type === 'currency')?.value ?? currency;
  const plain = text.normalize('NFKC');
  if (/^[\d., ]*$/.test(plain)) return plain;
  const marks = [currency, symbolOf('symbol'), symbolOf('narrowSymbol'), ...(currency === 'CNY' ? ['元', 'RMB'] : [])];
  return marks.reduce((rest, mark) => rest.replace(mark, ''), plain).trim();
}

/** A number as a spreadsheet shows it, as a plain decimal string. */
export function numberIn(row: Row<string>, column: string, cell: string, decimals: number): string {
  const text = cell.normalize('NFKC');
  const mark = THOUSANDS_OR_DECIMALS.exec(text)?.[1];
  // Commas separate cells only where the point is the decimal mark.
  if (mark === ',' && row.separator === ',') return text.replace(',', '');
  if (mark && row.separator !== ',' && decimals !== 3) {
    throw cellError(
      row.number,
      column,
      `"${cell}" may mean thousands or decimals. Write it with no thousands separator.`,
    );
  }
  const { whole, group, point, fraction = '' } = NUMBER.exec(text)?.groups ?? {};
  if (!whole || (group && group === point))
    throw cellError(
      row.number,
      column,
      `"${cell.slice(0, 40)}" is not a plain number, such as ${decimals ? '1299.50' : '1299'}.`,
    );
  const digits = decimals === 0 && /^0{1,2}$/.test(fraction) ? '' : fraction;
  if (decimals === 0 && digits) throw cellError(row.number, column, `"${cell}" is not a whole number.`);
  return whole.replace(/\D/g, '') + (digits && `.${digits}`);
}
