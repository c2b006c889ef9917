import { isDeepStrictEqual } from 'node:util';

// An edit names each value that it replaces, so that it cannot undo a change that its author has not seen.

import { invalid, Refused, refuse } from '../contract/refusals.ts';
import { SaleDocument } from '../contract/sale-document.ts';
import type { SaleEdit } from '../contract/sale-edit.ts';
import { checker } from '../contract/schema.ts';
import type { Sale } from './sale.ts';
import { viewSale } from './views.ts';

const FIXED_FIELDS = ['id', 'sku', 'items', 'room'];
const checkDocument = checker(SaleDocument, 'The edited sale');
const shown = (value: unknown) => JSON.stringify(value)?.slice(0, 100) ?? 'empty';

/** The sale's document with the edit made. It throws `stale` if a field no longer has the value that was read. */
export function applyEdit(sale: Sale, { changes, newItems = [], removedItems = [] }: SaleEdit): SaleDocument {
  const document = structuredClone(viewSale(sale));
  const itemsBySku = new Map(document.items.map((item) => [item.sku, item]));
  const conflicts: string[] = [];
  for (const { sku, field, from, to } of changes) {
    const name = field.replace('room.', '');
    const target = sku !== undefined ? itemsBySku.get(sku) : name === field ? document : document.room;
    if (!target) throw invalid(`The sale has no item "${sku}".`);
    if (FIXED_FIELDS.includes(name)) throw invalid(`${field} cannot be edited.`);
    const current = Reflect.get(target, name);
    if (!isDeepStrictEqual(current, from))
      conflicts.push(`${sku ?? ''} ${field} is now ${shown(current)}, not ${shown(from)}`.trim());
    Reflect.set(target, name, to);
  }
  if (conflicts.length > 0) {
    throw new Refused(refuse('stale', `Someone else has changed the sale: ${conflicts.slice(0, 10).join('; ')}.`));
  }
  for (const sku of removedItems)
    if (!itemsBySku.delete(sku)) throw new Refused(refuse('not_found', `The sale has no item "${sku}".`));
  const taken = newItems.find(({ sku }) => itemsBySku.has(sku));
  if (taken) throw invalid(`The sale already has an item with the SKU "${taken.sku}".`);
  return checkDocument({ ...document, items: [...itemsBySku.values(), ...newItems] });
}
