import { unitsAllowed } from '../../src/contract/buyer-limits.ts';
import { formatMoney } from '../../src/contract/money.ts';
import { takesUnits } from '../../src/contract/order-states.ts';
import type { PublicSale } from '../../src/contract/sale-document.ts';
import { feeTo } from '../../src/contract/shipping.ts';
import type { OrderView, PlaceView } from '../../src/contract/views.ts';

const MAX_QUANTITY_OFFERED = 20;

export type Item = PublicSale['items'][number];
export type Lines = PlaceView['lines'];
export type Basket = ReturnType<typeof basketOf>;

/** Two choices are the same if this is. */
export const signatureOf = (lines: Lines) => JSON.stringify(lines.map(({ sku, quantity }) => [sku, quantity]));

export const describeLines = ({ items }: PublicSale, lines: Lines) =>
  lines.map(({ sku, quantity }) => `${items.find((item) => item.sku === sku)?.name ?? sku} × ${quantity}`).join(', ');

/** Gives how many units one person may have in all, and of each item if that is one figure and is fewer. */
export function limitsOf({ items, limitPerBuyer = Infinity }: PublicSale) {
  const ofItems = items.map((item) => item.limitPerBuyer ?? 1);
  const together = ofItems.reduce((sum, limit) => sum + limit, 0);
  const inAll = items.length === 1 || limitPerBuyer < together ? Math.min(limitPerBuyer, together) : undefined;
  const [first = Infinity] = ofItems;
  return {
    inAll,
    ofEach: ofItems.every((limit) => limit === first) && first < (inAll ?? Infinity) ? first : undefined,
  };
}

/** Gives each picked item a quantity that the buyer's limits allow. A sale's only item needs no picking. */
export function basketOf(sale: PublicSale, picked: Lines, orders: OrderView[], country?: string) {
  const wanted = new Map(picked.map(({ sku, quantity }) => [sku, quantity]));
  const chosen = sale.items.length === 1 ? sale.items : sale.items.filter(({ sku }) => wanted.has(sku));
  const taken: Lines = orders.flatMap((order) =>
    order.lines.map(({ sku, quantity, sold }) => ({ sku, quantity: sold ?? (takesUnits(order) ? quantity : 0) })),
  );
  const allowedOf = ({ sku, limitPerBuyer = 1 }: Item, others: Lines) =>
    unitsAllowed({ ofItem: () => limitPerBuyer, ofSale: sale.limitPerBuyer }, sku, [...taken, ...others]);
  const lines: Lines = [];
  const rows = chosen.map((item) => {
    const allowed = Math.min(Math.max(MAX_QUANTITY_OFFERED, wanted.get(item.sku) ?? 0), allowedOf(item, lines));
    const quantity = Math.max(0, Math.min(wanted.get(item.sku) ?? 1, allowed));
    lines.push({ sku: item.sku, quantity });
    return { item, allowed, quantity };
  });
  const minorUnits = rows.reduce(
    (sum, { item, quantity }) => sum + BigInt(item.price.replace('.', '')) * BigInt(quantity),
    BigInt(feeTo(sale, country)?.replace('.', '') ?? 0),
  );
  return {
    rows,
    lines,
    total: formatMoney(minorUnits, chosen[0]?.price.split('.')[1]?.length ?? 0),
    isAtLimit: sale.items.length > 0 && !sale.items.some((item) => allowedOf(item, []) > 0),
    overLimit: rows.find(({ allowed }) => allowed <= 0)?.item,
  };
}
