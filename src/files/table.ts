import type { TableReading } from '../contract/admin-views.ts';
import { invalid, Refused, refuse } from '../contract/refusals.ts';
import { openCsv } from './csv.ts';
import {
  type Assignments,
  type Column,
  describeColumns,
  readHeader,
  scoreAsHeader,
  type TableShape,
} from './header.ts';
import { MAX_ROWS_UP_TO_HEADER, readAtLeast, type Sheet, startingWith } from './sheet.ts';

export interface Upload {
  bytes: AsyncGenerator<Buffer>;
  /** Applies to a CSV file that has no byte-order mark. */
  charset: string;
  assignments: Assignments;
}

export interface Row<Field extends string> {
  /** The number that a spreadsheet shows beside the row. */
  number: number;
  /** A field is missing here if the file has no column for it, and an empty string if its cell is empty. */
  cells: Partial<Record<Field, string>>;
  columns: Column<Field>[];
  separator: string | undefined;
}

/** Reading this many takes under a second, which bounds the time that a file with no content can take. */
const MAX_EMPTY_CELLS_IN_A_RUN = 400_000;
/** A ZIP archive is read from its end, so a workbook has to be held in memory. */
const MAX_WORKBOOK_BYTES = 50_000_000;
const SAMPLE_ROWS = 5;
const ZIP_SIGNATURE = '504b0304';
const OLD_OFFICE_SIGNATURE = 'd0cf11e0';
const ROUNDED_NUMBER = /^\d([.,]\d+)?E\+\d+$/i;

export const cellError = (row: number, column: string, cause: string) =>
  invalid(`Row ${row}, column ${column}: ${cause}`);

/** An id as it was meant, without the apostrophe by which spreadsheets and exports mark a cell as text. */
export function idIn<Field extends string>({ number, cells }: Row<Field>, field: Field): string {
  const id = cells[field] ?? '';
  if (ROUNDED_NUMBER.test(id)) {
    const cause = `"${id}" is a number that a spreadsheet has rounded. Format the column as text, and enter it again.`;
    throw cellError(number, field, cause);
  }
  return id.replace(/^'(?=[^']+$)/, '');
}

/**
 * Reads a CSV file or a workbook, and passes each row below the header that is not empty to `takeRow`.
 * That returns the values that it took from the row, for the preview, or undefined if it left the row out.
 */
export async function readTable<Field extends string>(
  upload: Upload,
  shape: TableShape<Field>,
  takeRow: (row: Row<Field>) => Record<string, unknown> | undefined,
): Promise<TableReading> {
  try {
    const score = (cells: string[]) => scoreAsHeader(cells, shape, upload.assignments);
    const { separator, batches } = await openSheet(upload, score);
    const firstBatches = await readAtLeast(batches, MAX_ROWS_UP_TO_HEADER);
    const firstRows = firstBatches.flat().slice(0, MAX_ROWS_UP_TO_HEADER);
    const scores = firstRows.map(score);
    const headerRow = scores.indexOf(Math.max(...scores)) + 1;
    const columns = readHeader(firstRows[headerRow - 1] ?? [], headerRow, shape, upload.assignments);

    const reading: TableReading = { columns: describeColumns(columns), rows: [], skippedRows: 0 };
    let number = 0;
    let emptyCells = 0;
    for await (const batch of startingWith(firstBatches, batches)) {
      for (const cells of batch) {
        if (++number <= headerRow) continue;
        emptyCells = cells.some(hasContent) ? 0 : emptyCells + Math.max(1, cells.length);
        if (emptyCells > MAX_EMPTY_CELLS_IN_A_RUN) {
          throw invalid(`Over ${MAX_EMPTY_CELLS_IN_A_RUN} empty cells come before row ${number}. Delete those rows.`);
        }
        if (emptyCells > 0) continue;
        const values = takeRow({ number, cells: cellsByField(cells, columns, number), columns, separator });
        if (!values) reading.skippedRows++;
        else if (isWorthShowing(values, reading.rows.length)) reading.rows.push({ row: number, values });
      }
    }
    return reading;
  } finally {
    await upload.bytes.return(undefined);
  }
}

/** A table that was copied from a chat or a wiki ends with a code fence, which would be taken for one more id. */
const hasContent = (cell: string) => cell.trim() !== '' && cell !== '```';

/** A preview shows the first rows, and then the first ones in which a wrong charset would be seen. */
function isWorthShowing(values: Record<string, unknown>, shown: number): boolean {
  return shown < SAMPLE_ROWS || (shown < 2 * SAMPLE_ROWS && /\P{ASCII}/u.test(Object.values(values).join()));
}

async function openSheet({ bytes, charset }: Upload, score: (cells: string[]) => number): Promise<Sheet> {
  const firstChunks = await readAtLeast(bytes, 4);
  const signature = Buffer.concat(firstChunks).toString('hex', 0, 4);
  const whole = startingWith(firstChunks, bytes);
  if (signature === OLD_OFFICE_SIGNATURE) {
    throw invalid('The file is an old .xls workbook, or one with a password. Save it as .xlsx or as "CSV UTF-8".');
  }
  if (signature !== ZIP_SIGNATURE) return openCsv(whole, charset, score);

  const archive = Buffer.concat(await readAtLeast(whole, MAX_WORKBOOK_BYTES + 1));
  if (archive.length > MAX_WORKBOOK_BYTES) {
    throw new Refused(refuse('too_large', `A workbook may have at most ${MAX_WORKBOOK_BYTES} bytes. Save it as CSV.`));
  }
  const { openWorkbook } = await import('./workbook.ts');
  return openWorkbook(archive);
}

function cellsByField<Field extends string>(cells: string[], columns: Column<Field>[], row: number) {
  const byField: Row<Field>['cells'] = {};
  for (let index = 0; index < cells.length; index++) {
    const column = columns[index];
    const text = (cells[index] as string).trim();
    // ="007" is how an export keeps Excel from dropping the zeros.
    if (column?.field) byField[column.field] = text.replace(/^="(.*)"$/, '$1');
    else if (text && !column?.header) {
      const cause = 'this cell has no header. Put quotation marks round a cell that holds the separator.';
      throw cellError(row, String(index + 1), cause);
    }
  }
  return byField;
}
