import type { SaleDocument } from '../../../src/contract/sale-document.ts';
import type { FieldChange, SaleEdit } from '../../../src/contract/sale-edit.ts';

/** These say one thing between them, so they change together. */
const SHIPPING = ['shipTo', 'shippingFee', 'shippingFees'];
const TIMES = ['opensAt', 'closesAt'];

const differ = (a: unknown, b: unknown) => JSON.stringify(a) !== JSON.stringify(b);

/**
 * Gives only what the operator changed, with the stored values that it replaces. `before` is the stored sale as the form
 * reads it untouched, so a default that the form only spells out is no change.
 */
export function editOf(stored: SaleDocument, before: SaleDocument, after: SaleDocument): SaleEdit {
  function changesIn(source: object, was: object, is: object, also: string[] = []): FieldChange[] {
    return Object.entries(is)
      .filter(([field, to]) => differ(Reflect.get(also.includes(field) ? source : was, field), to))
      .map(([field, to]) => ({ field, from: Reflect.get(source, field), to }));
  }
  const hasChanged = (fields: string[]) =>
    fields.some((field) => differ(Reflect.get(before, field), Reflect.get(after, field)));
  const linked = [...(hasChanged(SHIPPING) ? SHIPPING : []), ...(hasChanged(TIMES) ? ['timeZone'] : [])];
  const { items, room = {}, id: _id, ...terms } = after;
  const [storedItems, shownItems] = [stored, before].map((sale) => new Map(sale.items.map((item) => [item.sku, item])));
  const kept = items.filter(({ sku }) => shownItems?.has(sku));
  return {
    changes: [
      ...changesIn(stored, before, terms, linked),
      ...changesIn(stored.room ?? {}, before.room ?? {}, room).map((change) => ({
        ...change,
        field: `room.${change.field}`,
      })),
      ...kept.flatMap((item) =>
        changesIn(storedItems?.get(item.sku) ?? {}, shownItems?.get(item.sku) ?? {}, item).map((change) => ({
          ...change,
          sku: item.sku,
        })),
      ),
    ],
    newItems: items.filter((item) => !kept.includes(item)),
    removedItems: before.items.map(({ sku }) => sku).filter((sku) => !items.some((item) => item.sku === sku)),
  };
}
