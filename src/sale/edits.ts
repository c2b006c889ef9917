// An edit names each value that it replaces, so that it cannot undo a change that its author has not seen.
import Type, { type Static } from 'typebox';
import { ItemDocument, SaleDocument, viewSale } from './document.ts';
import { invalid, Refused, refuse } from './refusals.ts';
import { MAX_ITEMS_PER_SALE, type Sale } from './sale.ts';
import { checker, Line, Shaped, Strict } from './schema.ts';

const Value = (description: string) =>
  Type.Optional(
    Type.Union([Type.String(), Type.Number(), Type.Boolean()], {
      description,
      'x-expected': 'text, a number or a boolean',
    }),
  );

const FieldChange = Strict({
  sku: Type.Optional(Line(64, 'The item whose field this is. Leave it out for a field of the sale.')),
  field: Shaped('^(room\\.)?[A-Za-z]{1,40}$', 'the name of a field, such as name or room.turnSeconds'),
  from: Value('The value that was read. Leave it out if the field had none.'),
  to: Value('The new value. Leave it out to clear the field.'),
});
export type FieldChange = Static<typeof FieldChange>;

export const SaleEdit = Strict({
  changes: Type.Array(FieldChange, { maxItems: MAX_ITEMS_PER_SALE * 8 }),
  newItems: Type.Optional(Type.Array(ItemDocument, { maxItems: MAX_ITEMS_PER_SALE })),
});
export type SaleEdit = Static<typeof SaleEdit>;

const FIXED_FIELDS = ['id', 'sku', 'items', 'room'];
const checkDocument = checker(SaleDocument, 'The edited sale');
const shown = (value: unknown) => JSON.stringify(value)?.slice(0, 100) ?? 'empty';

/** The sale's document with the edit made. It throws `stale` if a field no longer has the value that was read. */
export function applyEdit(sale: Sale, { changes, newItems = [] }: SaleEdit): SaleDocument {
  const { paused: _paused, ...document } = structuredClone(viewSale(sale));
  const itemsBySku = new Map(document.items.map((item) => [item.sku, item]));
  const conflicts: string[] = [];
  for (const { sku, field, from, to } of changes) {
    const name = field.replace('room.', '');
    const target = sku !== undefined ? itemsBySku.get(sku) : name === field ? document : document.room;
    if (!target) throw invalid(`The sale has no item "${sku}".`);
    if (FIXED_FIELDS.includes(name)) throw invalid(`${field} cannot be edited.`);
    const current = Reflect.get(target, name);
    if (current !== from) conflicts.push(`${sku ?? ''} ${field} is now ${shown(current)}, not ${shown(from)}`.trim());
    Reflect.set(target, name, to);
  }
  if (conflicts.length > 0) {
    throw new Refused(refuse('stale', `Someone else has changed the sale: ${conflicts.slice(0, 10).join('; ')}.`));
  }
  const taken = newItems.find(({ sku }) => itemsBySku.has(sku));
  if (taken) throw invalid(`The sale already has an item with the SKU "${taken.sku}".`);
  return checkDocument({ ...document, items: [...document.items, ...newItems] });
}
