// Turns the sale form's texts into what is sent. Only the fields that were edited count, with the values they replace.
import type { ItemDocument, SaleDocument, StoredSale } from '../../src/contract/sale-document.ts';
import type { FieldChange, SaleEdit } from '../../src/contract/sale-edit.ts';
import { readCount } from './typed.ts';
import type { en } from './words-en.ts';

export type Values = Record<string, string>;
type Words = typeof en;
type Value = FieldChange['to'];

export const COUNTS = [
  'holdSeconds',
  'checkoutSeconds',
  'limitPerBuyer',
  'maxItemsPerOrder',
  'maxUnpaidPerBuyer',
] as const;
export const ROOM_COUNTS = ['admitPerSecond', 'turnSeconds'] as const;
export const URLS = ['loginUrl', 'checkoutUrl'] as const;
export const PROSE = ['description', 'paymentNote'] as const;
export const ITEM_FIELDS = ['sku', 'name', 'price', 'listPrice', 'imageUrl', 'stock', 'limitPerBuyer'] as const;
const TEXTS = ['name', 'currency', 'entry', 'challenge', 'opensAt', 'closesAt', 'timeZone', ...URLS, ...PROSE] as const;
const SALE_FIELDS = [...TEXTS, ...COUNTS, 'accounts'] as const;
const ALL_COUNTS: readonly string[] = [...COUNTS, ...ROOM_COUNTS, 'stock'];

/** An empty field has no value, and takes the server's default. */
function readValue(name: string, typed: string | undefined, label: string, t: Words): Value {
  const text = typed?.trim();
  if (!text) return undefined;
  if (name === 'accounts') return text === 'true';
  return ALL_COUNTS.includes(name) ? readCount(text, label, t.wholeNumber) : text;
}

function readSaleFields(values: Values, names: readonly (keyof Words['fields'])[], t: Words): Record<string, Value> {
  return Object.fromEntries(names.map((name) => [name, readValue(name, values[name], t.fields[name], t)]));
}

function readItem(values: Values, row: number, t: Words): Record<string, Value> {
  const read = (name: (typeof ITEM_FIELDS)[number]) =>
    readValue(name, values[`${row}.${name}`], `${t.itemFields[name]} ${row + 1}`, t);
  return Object.fromEntries(ITEM_FIELDS.map((name) => [name, read(name)]));
}

function readNewItems(values: Values, firstRow: number, rowCount: number, t: Words): ItemDocument[] {
  const items = Array.from({ length: rowCount - firstRow }, (_item, index) => readItem(values, firstRow + index, t));
  return items.filter((item) => Object.values(item).some((value) => value !== undefined)) as ItemDocument[];
}

export function newSaleOf(values: Values, rowCount: number, t: Words): SaleDocument {
  const room = readSaleFields(values, ROOM_COUNTS, t);
  return {
    ...readSaleFields(values, SALE_FIELDS, t),
    room,
    items: readNewItems(values, 0, rowCount, t),
  } as SaleDocument;
}

/** `shown` are the stored items that have a row in the form. The rows after them are new. */
export function editOf(values: Values, seen: StoredSale, shown: ItemDocument[], rowCount: number, t: Words): SaleEdit {
  const changesIn = (before: object, after: Record<string, Value>, prefix = ''): FieldChange[] =>
    Object.entries(after)
      .map(([name, to]) => ({ field: prefix + name, from: Reflect.get(before, name), to }))
      .filter(({ from, to }) => String(from ?? '').trim() !== String(to ?? ''));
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
