import Type, { type Static } from 'typebox';
import { MAX_ITEMS_PER_SALE } from './ceilings.ts';
import { ItemDocument } from './sale-document.ts';
import { Line, Shaped, Strict } from './schema.ts';

const Value = (description: string) =>
  Type.Optional(
    Type.Union([Type.String(), Type.Number(), Type.Boolean(), Type.Array(Type.Unknown(), { maxItems: 250 })], {
      description,
      'x-expected': 'text, a number, a boolean or a list',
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
  removedItems: Type.Optional(
    Type.Array(Line(64), {
      maxItems: MAX_ITEMS_PER_SALE,
      description: 'The SKUs of items that no order or entry names.',
    }),
  ),
});
export type SaleEdit = Static<typeof SaleEdit>;
