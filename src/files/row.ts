import { invalid } from '../contract/refusals.ts';
import type { Column, TableShape } from './header.ts';
import type { Notation } from './numbers.ts';
import { type Cell, failedFormula, hasContent, letterOf, type Sheet, type SheetRow, textOf } from './sheet.ts';

export interface Row<Field extends string> {
  /** The number that a spreadsheet shows beside the row. */
  number: number;
  /** A field is missing here if the file has no column for it, and an empty string if its cell is empty. */
  cells: Partial<Record<Field, string>>;
  /** The cells that a workbook holds as numbers, with a point as their decimal mark. */
  exactNumbers: Partial<Record<Field, string>>;
  columns: Column<Field>[];
  separator: string | undefined;
}

const ROUNDED_NUMBER = /^\d([.,]\d+)?E\+\d+$/i;
/** A failed formula becomes such text when its sheet is saved as CSV, or pasted as values. */
const FORMULA_ERROR = /^#(N\/A|(REF|VALUE|DIV\/0|NUM|NULL|SPILL|CALC|BEZUG|WERT|ZAHL)!|NAME\?|NV)$/;
const LABEL_OF_A_SUM = /^((grand|sub)?[ -]?totals?|sum|summe|gesamt|合计|总计|小计|总数) ?[:：]?$/i;

export const isLabelOfASum = (text: string) => LABEL_OF_A_SUM.test(text);

export const cellError = (row: number, column: string, cause: string) =>
  invalid(`Row ${row}, column ${column}: ${cause}`);

/** Takes the cells of the columns that are used, and refuses one that cannot be what its column is for. */
export function readRow<Field extends string>(
  { number, cells }: SheetRow,
  columns: Column<Field>[],
  { dateFields, timeFields }: TableShape<Field>,
  { separator }: Sheet,
): Row<Field> {
  const row: Row<Field> = { number, cells: {}, exactNumbers: {}, columns, separator };
  // A workbook stores no empty cells at the end of a row, whereas a short row in a CSV file lacks them.
  const width = separator ? cells.length : Math.max(cells.length, columns.length);
  for (let index = 0; index < width; index++) {
    const cell = cells[index] ?? '';
    const field = columns[index]?.field;
    if (field) {
      row.cells[field] = usableText(cell, number, field, dateFields?.includes(field), timeFields?.includes(field));
      if (typeof cell !== 'string' && cell.kind === 'number') row.exactNumbers[field] = cell.exact;
    } else if (!columns[index]?.header && hasContent(cell)) {
      const cure = separator ? 'Put quotation marks round a cell that holds the separator.' : 'Give its column one.';
      throw cellError(number, separator ? String(index + 1) : letterOf(index), `this cell has no header. ${cure}`);
    }
  }
  return row;
}

function usableText(written: Cell, row: number, field: string, takesDates = false, takesTimes = false): string {
  // ="007" is how an export keeps Excel from dropping the zeros.
  const text = textOf(written)
    .trim()
    .replace(/^="(.*)"$/, '$1');
  const cell = FORMULA_ERROR.test(text) ? failedFormula(text) : written;
  if (typeof cell === 'string' || cell.kind === 'number') return text;
  if (cell.kind === 'unusable') throw cellError(row, field, cell.cause);
  if (takesDates || takesTimes) return takesDates ? cell.day : text;
  const cause = `the spreadsheet has made this a date or a time, "${text.slice(0, 40)}".`;
  throw cellError(row, field, `${cause} Format the cell as text, and enter it again.`);
}

/** An id as it was meant, without the apostrophe by which spreadsheets and exports mark a cell as text. */
export function idIn<Field extends string>({ number, cells }: Row<Field>, field: Field): string {
  const id = cells[field] ?? '';
  if (ROUNDED_NUMBER.test(id)) {
    const cause = `"${id}" is a number that a spreadsheet has rounded. Format the column as text, and enter it again.`;
    throw cellError(number, field, cause);
  }
  return id.replace(/^'(?=[^']+$)/, '');
}

/** The text of a cell that should hold a number, and what is known about the marks in it. */
export function numberIn<Field extends string>(row: Row<Field>, field: Field): { text?: string; notation: Notation } {
  const exact = row.exactNumbers[field];
  if (exact) return { text: exact, notation: 'exact' };
  return { text: row.cells[field], notation: row.separator === ',' ? 'commas-group' : 'unknown' };
}
