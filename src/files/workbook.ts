// Reads the first visible sheet of an .xlsx file as a stream. The ready-made readers were tried: they hold the whole
// sheet in memory, turn the text "007" into 7, or fail on a workbook that has no shared strings.
import { posix } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { promisify } from 'node:util';
import { SaxesParser } from 'saxes';
import yauzl from 'yauzl';
import { invalid, Refused } from '../contract/refusals.ts';
import type { Sheet } from './sheet.ts';

const MAX_PARTS = 10_000;
const MAX_SHEET_BYTES = 400_000_000;
/** The other parts are kept in memory, and the shared strings are by far the largest. */
const MAX_KEPT_PART_BYTES = 64_000_000;
const MAX_KEPT_ENTRIES = 2_500_000;
const MAX_ELEMENT_CHARACTERS = 1_000_000;
/** These are Excel's own limits. */
const MAX_ROWS = 1_048_576;
const MAX_COLUMNS = 16_384;
const SIGNIFICANT_DIGITS = 15;

type Attributes = Record<string, string | undefined>;

/** Is told of each element when it closes, and returns what that element completes, if anything. */
type Reader<Result> = (name: string, attributes: Attributes, text: string, parent: string) => Result | undefined;

export async function openWorkbook(bytes: Buffer): Promise<Sheet> {
  const parts = await Parts.open(bytes).catch(refuseDamaged);
  return { separator: undefined, batches: readFirstSheet(parts) };
}

function refuseDamaged(error: unknown): never {
  if (error instanceof Refused) throw error;
  throw invalid('The file is a ZIP archive, but no readable .xlsx workbook. Save it again as .xlsx or as "CSV UTF-8".');
}

async function* readFirstSheet(parts: Parts): AsyncGenerator<string[][]> {
  try {
    const links = await parts.collect('xl/_rels/workbook.xml.rels', (name, attributes) =>
      name === 'Relationship' ? attributes : undefined,
    );
    const [sheetId] = await parts.collect('xl/workbook.xml', (name, attributes) =>
      name === 'sheet' && (attributes.state ?? 'visible') === 'visible' ? attributes['r:id'] : undefined,
    );
    const pathOf = (link: Attributes | undefined) => posix.resolve('/xl', link?.Target ?? '').slice(1);
    const pathOfType = (type: string) => pathOf(links.find((link) => link.Type?.endsWith(`/${type}`)));
    const strings = await parts.collect(pathOfType('sharedStrings'), sharedStringReader());
    const formats = await parts.collect(pathOfType('styles'), formatReader());
    const sheetPath = pathOf(links.find((link) => link.Id === sheetId));
    if (!parts.has(sheetPath)) throw new Error('The workbook has no sheet.');

    let rowCount = 0;
    for await (const rows of parts.read(sheetPath, MAX_SHEET_BYTES, rowReader(strings, formats))) {
      for (const { number = rowCount + 1, cells } of rows) {
        if (!(number > rowCount && number <= MAX_ROWS)) throw new Error('A row has an impossible number.');
        yield [...Array(number - rowCount - 1).fill([]), cells];
        rowCount = number;
      }
    }
  } catch (error) {
    refuseDamaged(error);
  }
}

/** Text inside `rPh` is a pronunciation guide, which is no part of the cell's value. */
const isCellText = (name: string, parent: string) => name === 't' && parent !== 'rPh';

/** Excel writes a control character as `_x000D_`. */
const unescaped = (text: string) =>
  text.replace(/_x([\dA-F]{4})_/g, (_escape, hex) => String.fromCharCode(Number.parseInt(hex, 16)));

function sharedStringReader(): Reader<string> {
  let pieces = '';
  return (name, _attributes, text, parent) => {
    if (isCellText(name, parent)) pieces += text;
    if (name !== 'si') return undefined;
    const whole = pieces;
    pieces = '';
    return unescaped(whole);
  };
}

/** Gives the custom number format of each cell style, or an empty string. */
function formatReader(): Reader<string> {
  const codes = new Map<unknown, string | undefined>();
  return (name, attributes, _text, parent) => {
    if (name === 'numFmt') codes.set(attributes.numFmtId, attributes.formatCode);
    return name === 'xf' && parent === 'cellXfs' ? (codes.get(attributes.numFmtId) ?? '') : undefined;
  };
}

function rowReader(strings: string[], formats: string[]): Reader<{ number?: number; cells: string[] }> {
  let cells: string[] = [];
  let nextColumn = 0;
  let value = '';
  return (name, attributes, text, parent) => {
    if (name === 'v' || isCellText(name, parent)) value += text;
    if (name === 'c') {
      const { r: reference, t: type = 'n', s: style } = attributes;
      const column = reference ? columnOf(reference) : nextColumn;
      if (column >= MAX_COLUMNS) throw new Error('A cell has an impossible column.');
      if (value !== '') {
        while (cells.length < column) cells.push('');
        if (type === 's') cells[column] = strings[Number(value)] ?? '';
        else cells[column] = type === 'n' ? numberAsShown(Number(value), formats[Number(style)]) : unescaped(value);
      }
      nextColumn = column + 1;
      value = '';
    }
    if (name !== 'row') return undefined;
    const row = { number: attributes.r ? Number(attributes.r) : undefined, cells };
    cells = [];
    nextColumn = 0;
    return row;
  };
}

/** Counts from 0, so "B7" is 1. */
function columnOf(reference: string): number {
  const letters = [...reference.replace(/\d+$/, '')];
  return letters.reduce((column, letter) => column * 26 + Number.parseInt(letter, 36) - 9, 0) - 1;
}

/** Keeps what a format adds to a number's meaning: the leading zeros of an id, or a currency sign. */
function numberAsShown(number: number, format = ''): string {
  // Excel has dropped the last digits of so long a number. This spelling is refused as a rounded id.
  if (Math.abs(number) >= 10 ** SIGNIFICANT_DIGITS) return number.toExponential().toUpperCase();
  const digits = String(Number(number.toPrecision(SIGNIFICANT_DIGITS)));
  if (/^0+$/.test(format) && Number.isInteger(number)) return digits.padStart(format.length, '0');
  return (/\p{Sc}/u.exec(format.replaceAll('[$', ''))?.[0] ?? '') + digits;
}

/** Reads the XML files inside the archive. */
class Parts {
  readonly #zip: yauzl.ZipFile;
  readonly #entries = new Map<string, yauzl.Entry>();

  static async open(bytes: Buffer): Promise<Parts> {
    const parts = new Parts(await promisify<Buffer, yauzl.ZipFile>(yauzl.fromBuffer)(bytes));
    const zip = parts.#zip;
    if (zip.entryCount > MAX_PARTS) throw new Error('The archive has too many parts.');
    zip.on('entry', (entry: yauzl.Entry) => parts.#entries.set(entry.fileName, entry));
    await new Promise((resolve, reject) => zip.on('end', resolve).on('error', reject));
    return parts;
  }

  private constructor(zip: yauzl.ZipFile) {
    this.#zip = zip;
  }

  has(path: string): boolean {
    return this.#entries.has(path);
  }

  async collect<Result>(path: string, reader: Reader<Result>): Promise<Result[]> {
    const results: Result[] = [];
    for await (const batch of this.read(path, MAX_KEPT_PART_BYTES, reader)) {
      if (results.push(...batch) > MAX_KEPT_ENTRIES) throw tooLarge();
    }
    return results;
  }

  /** A missing part gives nothing. The archive reader stops a part that is larger than it claims to be. */
  async *read<Result>(path: string, maxBytes: number, reader: Reader<Result>): AsyncGenerator<Result[]> {
    const entry = this.#entries.get(path);
    if (!entry) return;
    if (entry.uncompressedSize > maxBytes) throw tooLarge();

    const results: Result[] = [];
    const openElements: string[] = [];
    const parser = new SaxesParser();
    let text = '';
    parser.on('opentag', ({ name }) => {
      openElements.push(name.slice(name.indexOf(':') + 1));
      text = '';
    });
    parser.on('text', (more) => (text += more));
    parser.on('closetag', ({ attributes }) => {
      const result = reader(openElements.pop() ?? '', attributes, text, openElements.at(-1) ?? '');
      if (result !== undefined) results.push(result);
    });

    const stream = await promisify(this.#zip.openReadStream.bind(this.#zip))(entry);
    let charactersWithoutResult = 0;
    for await (const chunk of stream.setEncoding('utf8')) {
      parser.write(chunk);
      charactersWithoutResult = results.length > 0 ? 0 : charactersWithoutResult + chunk.length;
      if (charactersWithoutResult > MAX_ELEMENT_CHARACTERS) throw tooLarge();
      yield results.splice(0);
      await setImmediate();
    }
    parser.close();
  }
}

const tooLarge = () => invalid('The workbook is too large when unpacked. Save the sheet as "CSV UTF-8" instead.');
