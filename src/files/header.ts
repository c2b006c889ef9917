import { distance } from 'fastest-levenshtein';
import type { ColumnUse } from '../contract/admin-views.ts';
import { Refused, refuse } from '../contract/refusals.ts';
import { MAX_ROWS_UP_TO_HEADER } from './sheet.ts';

/** The headers that mean one field. They are written in lower case, with letters and digits only. */
export interface FieldHeaders {
  /** A file may have only one of these. */
  usual: string[];
  /** Other programs' names, the best first. They count only in a file that has none of the usual ones. */
  exported?: string[];
}

export interface TableShape<Field extends string> {
  fields: Record<Field, FieldHeaders>;
  /** The field that names a row, which every file must have. */
  key: Field;
  /** A sheet is passed over if its header has fewer fields. Notes on how to fill a table in often name its key. */
  minFields?: number;
  /** A workbook's date is refused in every other field. */
  dateFields?: Field[];
  /** These take a workbook's time of day, as it is shown. */
  timeFields?: Field[];
  /** Splits a unit off the end of a header that has no brackets, such as "Price in cents". */
  trailingUnit?: RegExp;
  /** Has the last word on the columns that the operator has not assigned. It may change them or throw. */
  review?(columns: Column<Field>[], refuseColumn: (column: Column<Field>, cause: string) => Refused): void;
}

export interface Column<Field extends string> {
  header: string;
  /** The header without its unit, in the spelling of `FieldHeaders`. */
  name: string;
  /** What the header says in brackets or after its name, such as "cents". */
  unit: string;
  field: Field | undefined;
  isAssigned: boolean;
}

/** What the operator says a header means: a field, or `ignore`. */
export type Assignments = { field: string; header: string }[];

const MAX_HEADER_LENGTH = 100;
const MAX_COLUMNS_REPORTED = 200;
const BRACKETS = /[([【](.*)[)\]】]/;

const simplified = (text: string) =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

const rankOf = ({ usual, exported = [] }: FieldHeaders, name: string) =>
  usual.includes(name) ? 0 : exported.includes(name) ? 1 + exported.indexOf(name) : undefined;

function columnOf<Field extends string>(
  cell: string,
  shape: TableShape<Field>,
  assignments: Assignments,
): Column<Field> {
  const header = cell.trim().slice(0, MAX_HEADER_LENGTH);
  if (!header) return { header, name: '', unit: '', field: undefined, isAssigned: false };
  const text = header.normalize('NFKC');
  const unit = BRACKETS.exec(text) ?? shape.trailingUnit?.exec(text);
  const name = simplified(unit ? text.replace(unit[0], '') : text);
  const assigned = assignments.find((assignment) => isSameHeader(assignment.header, header));
  const field = (Object.keys(shape.fields) as Field[]).find((candidate) =>
    assigned ? candidate === assigned.field : rankOf(shape.fields[candidate], name) !== undefined,
  );
  return { header, name, unit: unit?.[1]?.trim() ?? '', field, isAssigned: assigned !== undefined };
}

const isSameHeader = (a: string, b: string) => a.trim().toLowerCase() === b.trim().toLowerCase();

/** Known headers count most. Among rows that have none, the one with the most cells is the likeliest header. */
export function scoreAsHeader(cells: string[], shape: TableShape<string>, assignments: Assignments): number {
  const filled = cells.filter((cell) => cell.trim());
  const known = filled.filter((cell) => columnOf(cell, shape, assignments).field).length;
  return known > 0 ? known : filled.length / (filled.length + 1);
}

export function fieldsIn(cells: string[], shape: TableShape<string>, assignments: Assignments): Set<string> {
  return new Set(cells.flatMap((cell) => columnOf(cell, shape, assignments).field ?? []));
}

interface HeaderPlace {
  /** A file with no header has none, and its columns go by their letters. */
  row: number | undefined;
  sheet: string | undefined;
  hiddenColumns: Set<number>;
}

/** Decides what each column of the header row means, or throws a refusal that lists them all. */
export function readHeader<Field extends string>(
  cells: string[],
  place: HeaderPlace,
  shape: TableShape<Field>,
  assignments: Assignments,
): Column<Field>[] {
  const columns = cells.map((cell) => columnOf(cell, shape, assignments));
  const refuseFile = (detail: string) =>
    new Refused({ ...refuse('invalid_request', detail), columns: describeColumns(columns) });
  const refuseColumn = ({ header }: Column<Field>, cause: string) =>
    refuseFile(`Row ${place.row ?? 1}, column ${header}: ${cause}`);

  for (const { field, header } of assignments) {
    if (field !== 'ignore' && !Object.hasOwn(shape.fields, field)) {
      throw refuseFile(
        `A column can be assigned to ${Object.keys(shape.fields).join(', ')} or ignore, not "${field}".`,
      );
    }
    if (!columns.some((column) => isSameHeader(column.header, header))) {
      throw refuseFile(`The file has no column "${header}" to assign.`);
    }
  }
  for (const field of Object.keys(shape.fields) as Field[]) {
    const rank = (column: Column<Field>) => (column.isAssigned ? -1 : (rankOf(shape.fields[field], column.name) ?? 0));
    const [best, ...others] = columns.filter((column) => column.field === field).sort((a, b) => rank(a) - rank(b));
    if (best && others[0] && rank(best) === rank(others[0])) {
      throw refuseColumn(
        others[0],
        `the file has two columns for ${field}. ${howToAssign('ignore', others[0].header)}`,
      );
    }
    for (const other of others) other.field = undefined;
  }
  if (!columns.some(({ field }) => field === shape.key)) throw refuseFile(missingKey(shape.key, columns, place));
  for (const [index, column] of columns.entries()) {
    const { field, header, isAssigned } = column;
    if (!field || isAssigned || !place.hiddenColumns.has(index)) continue;
    column.field = undefined;
    throw refuseColumn(
      column,
      `the column is hidden. ${howToAssign(field, header)} To leave it out, assign it to ignore.`,
    );
  }
  shape.review?.(columns, refuseColumn);
  return columns;
}

function missingKey(key: string, columns: Column<string>[], { row, sheet }: HeaderPlace): string {
  if (row === undefined) return `Say by its letter which column holds the ${key}. ${howToAssign(key, 'A')}`;
  const found = JSON.stringify(
    describeColumns(columns)
      .slice(0, 12)
      .map(({ header }) => header),
  );
  return (
    `The file has no header row with the column ${key} in its first ${MAX_ROWS_UP_TO_HEADER} rows. ` +
    `Row ${row}${sheet ? ` of the sheet "${sheet}"` : ''} reads ${found}. ` +
    'If that is no header, say so in the console, or with --no-header or ?header=false. ' +
    `If it is one: ${howToAssign(key, 'HEADER')}`
  );
}

export const howToAssign = (field: string, header: string) =>
  `Assign the column in the console, or with --column "${field}=${header}".`;

/** Whether a header that means nothing is probably a misspelling of one that does. */
export const isNearMiss = (name: string, wanted: string) => distance(name, wanted) <= Math.floor(wanted.length / 4);

export function describeColumns(columns: Column<string>[]): ColumnUse[] {
  return columns
    .filter(({ header }) => header)
    .slice(0, MAX_COLUMNS_REPORTED)
    .map(({ header, field }) => ({ header, field: field ?? null }));
}
