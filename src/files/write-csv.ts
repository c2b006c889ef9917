import { stringify } from 'csv-stringify/sync';

const FORMULA = /^[=+\-@\t\r＝＋－＠]/;
/** Excel would turn text like this into a number or a date. */
const NOT_KEPT_AS_TYPED = /^\d[\d.,/:eE+ -]*$/;

/** This tells Excel that a file is UTF-8. */
export const BYTE_ORDER_MARK = '\ufeff';

/** Gives a cell that no spreadsheet takes for a formula. */
export function textCellOf(text: unknown, isForExcel: boolean): unknown {
  if (typeof text !== 'string') return text;
  if (FORMULA.test(text)) return `'${text}`;
  return isForExcel && NOT_KEPT_AS_TYPED.test(text) ? `="${text}"` : text;
}

export const csvOf = (rows: unknown[][]) => stringify(rows, { record_delimiter: 'windows', quoted_match: /[;\t]/ });
