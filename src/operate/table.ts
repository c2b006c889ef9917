import { pipeline, Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { CsvError, parse } from 'csv-parse';
import { parse as parseAll } from 'csv-parse/sync';
import { DecodeStream } from 'encoding-sniffer';
import { invalid } from '../sale/refusals.ts';

export interface TableShape<Column extends string> {
  /** The headers that mean each column, in lower case with no spaces, dashes or underscores. */
  headers: Record<Column, string[]>;
  required: Column[];
  otherColumns: 'ignored' | 'refused';
}

export interface Upload {
  bytes: AsyncIterable<Buffer>;
  /** For a file with no byte-order mark. */
  charset: string;
}

export interface Row<Column extends string> {
  /** As a spreadsheet numbers it. */
  number: number;
  cells: Partial<Record<Column, string>>;
  separator: string;
}

const SEPARATORS = [',', ';', '\t', '|'];
const MAX_ROWS_ABOVE_HEADER = 20;
const HEAD_CHARACTERS = 16_384;
/** A few milliseconds of parsing, after which purchases get their turn. */
const SLICE_CHARACTERS = 16_384;
const LENIENT = {
  relax_column_count: true,
  relax_quotes: true,
  record_delimiter: ['\r\n', '\n', '\r'],
  max_record_size: 65_536,
};
const UNDECODABLE = /[\ufffd\0]/;
const ROUNDED_NUMBER = /^\d([.,]\d+)?E\+\d+$/i;

const normalised = (header: string) =>
  header
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\(.*\)|[\s_*"-]/g, '');

export const cellError = (row: number, column: string, what: string) =>
  invalid(`Row ${row}, column ${column}: ${what}`);

/** An id as it was typed. A spreadsheet shows a long number as 1.23457E+18, and saves only those digits. */
export function idIn<Column extends string>({ number, cells }: Row<Column>, column: Column): string {
  const id = cells[column] ?? '';
  if (!ROUNDED_NUMBER.test(id)) return id;
  throw cellError(
    number,
    column,
    `"${id}" is a number that a spreadsheet has rounded. Format the column as text, and enter it again.`,
  );
}

/** Reads a CSV file as spreadsheets save it, and gives each row that is not empty. */
export async function readTable<Column extends string>(
  upload: Upload,
  shape: TableShape<Column>,
  onRow: (row: Row<Column>) => void,
): Promise<void> {
  const text = slicesOf(upload);
  try {
    let head = '';
    for (let next = await text.next(); !next.done; next = await text.next()) {
      head += next.value;
      if (head.length >= HEAD_CHARACTERS) break;
    }
    const { separator, headerRow, columns } = findHeader(head, shape);
    let number = 0;
    const parser = parse({
      ...LENIENT,
      delimiter: separator,
      on_record(record: string[]) {
        const values = record.map((cell) => cell.trim().replace(/^="(.*)"$/, '$1'));
        if (++number > headerRow && values.some(Boolean))
          onRow({ number, cells: cellsOf(values, columns, number, shape), separator });
        return null;
      },
    });
    await finish(parser.resume(), head, text);
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw invalid(
      `The file is not valid CSV near line ${error.lines}: a quotation mark is not closed, or a row is too long.`,
    );
  } finally {
    await text.return(undefined);
  }
}

function finish(parser: NodeJS.WritableStream, head: string, rest: AsyncIterable<string>): Promise<void> {
  async function* whole() {
    yield head;
    yield* rest;
  }
  return new Promise((resolve, reject) => pipeline(whole, parser, (error) => (error ? reject(error) : resolve())));
}

async function* slicesOf({ bytes, charset }: Upload): AsyncGenerator<string> {
  const decoded = pipeline(Readable.from(bytes), new DecodeStream({ transportLayerEncodingLabel: charset }), () => {});
  for await (const text of decoded as AsyncIterable<string>) {
    if (UNDECODABLE.test(text)) {
      throw invalid(
        `The file is not in ${charset}. Save it as "CSV UTF-8", or name its charset: ?charset=gbk, or --charset gbk.`,
      );
    }
    for (let start = 0, end = 0; start < text.length; start = end) {
      // At a line's end, so never inside a character.
      end = text.indexOf('\n', start + SLICE_CHARACTERS) + 1 || text.length;
      yield text.slice(start, end);
      await setImmediate();
    }
  }
}

/** The first row, under any separator, that names the most columns. */
function findHeader<Column extends string>(head: string, { headers, required, otherColumns }: TableShape<Column>) {
  const columnOf = (header: string) =>
    (Object.keys(headers) as Column[]).find((column) => headers[column].includes(normalised(header)));
  const candidates = SEPARATORS.flatMap((separator) => {
    const rows = parseAll(head, {
      ...LENIENT,
      delimiter: separator,
      to: MAX_ROWS_ABOVE_HEADER,
      skip_records_with_error: true,
    });
    return rows.map((names, index) => ({ separator, headerRow: index + 1, names, columns: names.map(columnOf) }));
  });
  const known = ({ columns }: (typeof candidates)[number]) => columns.filter(Boolean).length;
  const [best] = candidates.sort(
    (a, b) => known(b) - known(a) || a.headerRow - b.headerRow || b.names.length - a.names.length,
  );
  const missing = required.filter((column) => !best?.columns.includes(column));
  if (!best || missing.length > 0) throw invalid(`The file has no header row with the column ${missing.join(', ')}.`);
  for (const [index, column] of best.columns.entries()) {
    const name = String(best.names[index]).trim().slice(0, 100);
    if (column && best.columns.indexOf(column) < index)
      throw cellError(best.headerRow, name, `the file has two columns for ${column}.`);
    if (!column && name && otherColumns === 'refused') {
      throw cellError(best.headerRow, name, `this is not a known column. They are ${Object.keys(headers).join(', ')}.`);
    }
  }
  return best;
}

function cellsOf<Column extends string>(
  values: string[],
  columns: (Column | undefined)[],
  row: number,
  shape: TableShape<Column>,
) {
  const cells: Row<Column>['cells'] = {};
  for (const [index, value] of values.entries()) {
    const column = columns[index];
    if (column) cells[column] = value;
    else if (value && (index >= columns.length || shape.otherColumns === 'refused')) {
      throw cellError(
        row,
        String(index + 1),
        'this cell has no header. Put quotation marks round a cell that holds the separator.',
      );
    }
  }
  return cells;
}
