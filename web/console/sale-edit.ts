import { decimalsOf } from '../../src/contract/currencies.ts';
// Turns the sale form's texts into what is sent. Only the fields that were edited count, with the values they replace.
import type { ItemDocument, SaleDocument, StoredSale } from '../../src/contract/sale-document.ts';
import type { FieldChange, SaleEdit } from '../../src/contract/sale-edit.ts';
import { plainText } from '../../src/contract/typed-text.ts';
import { readQuestions, readWords, showQuestions } from './list-fields.ts';
import { readCount, readPrice } from './typed.ts';
import type { StaffWords } from './words.ts';

export type Values = Record<string, string>;
type Value = FieldChange['to'];

export const COUNTS = [
  'holdSeconds',
  'checkoutSeconds',
  'limitPerBuyer',
  'maxItemsPerOrder',
  'maxUnpaidPerBuyer',
] as const;
export const ROOM_COUNTS = ['admitPerSecond', 'turnSeconds', 'pollsPerSecond'] as const;
export const URLS = ['imageUrl', 'loginUrl', 'checkoutUrl'] as const;
export const PROSE = ['description', 'paymentNote'] as const;
export const SWITCHES = ['beacon', 'accounts', 'asksContact', 'listed', 'draft'] as const;
export const ITEM_FIELDS = ['sku', 'name', 'price', 'listPrice', 'imageUrl', 'stock', 'limitPerBuyer'] as const;
const TEXTS = ['name', 'currency', 'entry', 'challenge', 'opensAt', 'closesAt', 'timeZone', ...URLS, ...PROSE] as const;
const SALE_FIELDS = [
  ...TEXTS,
  ...COUNTS,
  ...SWITCHES,
  'verifiedEmail',
  'payWith',
  'shipTo',
  'shippingFee',
  'questions',
] as const;
const ALL_COUNTS: readonly string[] = [...COUNTS, ...ROOM_COUNTS, 'stock'];
const CODES_AND_AMOUNTS = ['currency', 'payWith', 'shipTo', 'price', 'listPrice', 'shippingFee'];

/** An empty field has no value, and takes the server's default. */
function readValue(name: string, typed: string | undefined, label: string, t: StaffWords): Value {
  const text = CODES_AND_AMOUNTS.includes(name) ? plainText(typed ?? '') : typed?.trim();
  if (!text) return undefined;
  if ([...SWITCHES, 'verifiedEmail'].includes(name)) return text === 'true';
  if (name === 'payWith') return readWords(text.toLowerCase());
  if (name === 'shipTo') return readWords(text.toUpperCase());
  if (name === 'questions') return readQuestions(text);
  return ALL_COUNTS.includes(name) ? readCount(text, label, t.wholeNumber) : text;
}

function readSaleFields(
  values: Values,
  names: readonly (keyof StaffWords['fields'])[],
  t: StaffWords,
): Record<string, Value> {
  return Object.fromEntries(names.map((name) => [name, readValue(name, values[name], t.fields[name], t)]));
}

function readItem(values: Values, row: number, t: StaffWords): Record<string, Value> {
  const read = (name: (typeof ITEM_FIELDS)[number]) =>
    readValue(name, values[`${row}.${name}`], `${t.itemFields[name]} ${row + 1}`, t);
  return Object.fromEntries(ITEM_FIELDS.map((name) => [name, read(name)]));
}

function readNewItems(values: Values, firstRow: number, rowCount: number, t: StaffWords): ItemDocument[] {
  const items = Array.from({ length: rowCount - firstRow }, (_item, index) => readItem(values, firstRow + index, t));
  return items.filter((item) => Object.values(item).some((value) => value !== undefined)) as ItemDocument[];
}

export function newSaleOf(values: Values, rowCount: number, t: StaffWords): SaleDocument {
  const room = readSaleFields(values, ROOM_COUNTS, t);
  return {
    ...readSaleFields(values, SALE_FIELDS, t),
    room,
    items: readNewItems(values, 0, rowCount, t),
  } as SaleDocument;
}

const textOf = (field: string, value: Value) =>
  field === 'questions'
    ? showQuestions(value as StoredSale['questions'])
    : String(value ?? (field === 'asksContact' ? false : ''));

/** `shown` are the stored items that have a row in the form. The rows after them are new. */
export function editOf(
  values: Values,
  seen: StoredSale,
  shown: ItemDocument[],
  rowCount: number,
  t: StaffWords,
): SaleEdit {
  const changesIn = (before: object, after: Record<string, Value>, prefix = ''): FieldChange[] =>
    Object.entries(after)
      .map(([name, to]) => ({ field: prefix + name, from: Reflect.get(before, name), to }))
      .filter(({ field, from, to }) => textOf(field, from).trim() !== textOf(field, to));
  const itemChanges = shown.flatMap((item, row) =>
    changesIn(item, { ...readItem(values, row, t), sku: item.sku.trim() }).map((change) => ({
      ...change,
      sku: item.sku,
    })),
  );
  return {
    changes: [
      ...changesIn(seen, readSaleFields(values, SALE_FIELDS, t)),
      ...changesIn(seen.room ?? {}, readSaleFields(values, ROOM_COUNTS, t), 'room.'),
      ...itemChanges,
    ],
    newItems: readNewItems(values, shown.length, rowCount, t),
  };
}

/** Finds the commonest faults before the server does, so that each is told by its row and in the operator's language. */
export function checkValues(values: Values, seen: StoredSale | undefined, rowCount: number, t: StaffWords): void {
  const currency = plainText(values.currency ?? '').toUpperCase();
  const storedDecimals = seen?.items[0] && (seen.items[0].price.split('.')[1]?.length ?? 0);
  const decimals = (currency === seen?.currency ? storedDecimals : undefined) ?? decimalsOf(currency);
  if (decimals === undefined) throw new Error(`${t.fields.currency}: ${t.faults.currency}`);
  if (Date.parse(values.closesAt ?? '') <= Date.parse(values.opensAt ?? '')) throw new Error(t.faults.closesFirst);
  if (values.shippingFee?.trim()) readPrice(plainText(values.shippingFee), decimals, t.fields.shippingFee, t);
  const skus = new Set(seen?.items.map(({ sku }) => sku));
  for (let row = 0; row < rowCount; row++) {
    const item = readItem(values, row, t);
    const isNew = `${row}.sku` in values;
    if (isNew && Object.values(item).every((value) => value === undefined)) continue;
    const labelOf = (name: (typeof ITEM_FIELDS)[number]) => `${t.itemFields[name]} ${row + 1}`;
    for (const name of ['sku', 'name', 'price', 'stock'] as const) {
      if (item[name] === undefined && (isNew || name !== 'sku'))
        throw new Error(`${labelOf(name)}: ${t.faults.required}`);
    }
    for (const name of ['price', 'listPrice'] as const)
      if (item[name]) readPrice(String(item[name]), decimals, labelOf(name), t);
    if (isNew && skus.has(String(item.sku))) throw new Error(`${labelOf('sku')}: ${t.faults.repeated}`);
    if (isNew) skus.add(String(item.sku));
  }
}

/** Names the form's row in a refusal that counts items from zero. Empty new rows were not sent. */
export function withRowNames(message: string, values: Values, rowCount: number, t: StaffWords): string {
  const rows = Array.from({ length: rowCount }, (_row, row) => row);
  const added = rows.filter((row) => values[`${row}.sku`]?.trim());
  const stored = rows.filter((row) => !(`${row}.sku` in values));
  return message.replace(/\b(items|newItems)\[(\d+)\]\.(\w+)/, (path, list, index, field) => {
    const row = (list === 'items' ? [...stored, ...added] : added)[Number(index)];
    return row === undefined ? path : `${Reflect.get(t.itemFields, field) ?? field} ${row + 1}`;
  });
}
