import type { ItemDocument, StoredSale } from '../contract/sale-document.ts';

const MAX_VALUE_LENGTH = 60;

const shown = (value: unknown) => {
  const text = JSON.stringify(value) ?? '-';
  return text.length > MAX_VALUE_LENGTH ? `${[...text].slice(0, MAX_VALUE_LENGTH).join('')}…` : text;
};

export function differences(before: object, after: object, prefix: string): string[] {
  return Object.keys({ ...before, ...after }).flatMap((field) => {
    const was = Reflect.get(before, field);
    const is = Reflect.get(after, field);
    return JSON.stringify(was) === JSON.stringify(is)
      ? []
      : [`${prefix}${field}: ${was === undefined ? '' : `${shown(was)} → `}${shown(is)}`];
  });
}

/** Gives a line for each thing that saving these items changes. */
export function itemChanges(known: ItemDocument[], items: ItemDocument[]): string[] {
  const bySku = new Map(known.map((item) => [item.sku, item]));
  return items.flatMap((item) => {
    const before = bySku.get(item.sku);
    return before
      ? differences(before, item, `${item.sku} `)
      : [`+ ${item.sku}: ${item.name}, ${item.price} × ${item.stock}`];
  });
}

export function saleChanges(before: StoredSale | undefined, { items, ...after }: StoredSale): string[] {
  const { items: known, ...terms } = before ?? { items: [] };
  const skus = new Set(items.map(({ sku }) => sku));
  const removed = known.filter(({ sku }) => !skus.has(sku)).map(({ sku, name }) => `- ${sku}: ${name}`);
  return [...differences(terms, after, ''), ...itemChanges(known, items), ...removed];
}
