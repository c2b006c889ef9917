// WooCommerce cannot reserve stock, and writing its count would race with its shoppers. So an order of no value holds a
// sale's units. The shop moves its count by however much that order's lines change, so setting them again does nothing.

import type { WooCommerce } from '../payments/adapters/woocommerce/provider.ts';
import {
  changeOrder,
  DRAFT,
  metaOf,
  readOrder,
  type ShopOrder,
  SKU_KEY,
} from '../payments/adapters/woocommerce/shop-order.ts';
import type { Sale } from '../sales/sale.ts';
import type { Sold } from './sql.ts';

const SALE_KEY = '_flashgate_sale';
/** The shop keeps these for each line. It has taken the first off its count, and put the second back. */
const [REDUCED_KEY, RESTOCKED_KEY] = ['_reduced_stock', '_restock_refunded_items'];

/** The ledger may have lost the order's id in a restore, so it is looked for before another is made. */
export async function findOrMakeReserve({ rest }: WooCommerce, { id, name, createdAt }: Sale): Promise<ShopOrder> {
  const [created_via, value] = ['flashgate-stock', `${id} ${createdAt}`];
  const holding = await rest<ShopOrder[]>('GET', 'orders', {
    query: { created_via, status: 'on-hold', per_page: '100' },
  });
  const json = {
    status: DRAFT,
    created_via,
    billing: { first_name: 'Flashgate', last_name: name },
    customer_note:
      'This order keeps units off the shelf for a flash sale. Flashgate changes and ends it. Leave it as it is.',
    meta_data: [{ key: SALE_KEY, value }],
  };
  return holding.find((order) => metaOf(order, SALE_KEY) === value) ?? rest('POST', 'orders', { json });
}

/** What a sale that is over still holds was paid for outside the shop, and so stays off its count. */
export async function setReserve(shop: WooCommerce, order: ShopOrder, units: Map<string, number>, isOver: boolean) {
  if (order.status === 'trash') throw new Error(`The shop's order ${order.id} is in its trash. Restore it.`);
  if (isOver && units.size === 0) {
    if (order.status !== 'cancelled') await changeOrder(shop.rest, order, { status: 'cancelled' });
    return;
  }
  const lacking = new Map(units);
  const changed = order.line_items.flatMap((line) => {
    const quantity = lacking.get(metaOf(line, SKU_KEY)) ?? 0;
    lacking.delete(metaOf(line, SKU_KEY));
    return quantity === line.quantity ? [] : { id: line.id, quantity };
  });
  const added = [...(await shop.products.linesFor([...lacking.keys()]))].map(([sku, product]) => ({
    ...product,
    quantity: lacking.get(sku),
    total: '0',
    subtotal: '0',
    meta_data: [{ key: SKU_KEY, value: sku }],
  }));
  const [line_items, status] = [[...changed, ...added], isOver ? 'completed' : 'on-hold'];
  if (line_items.length > 0 || status !== order.status) await changeOrder(shop.rest, order, { line_items, status });
}

/** Has the shop put back the units of a winner's order that do not count as sold. One that has ended must not be shipped either. */
export async function returnUnits({ rest }: WooCommerce, { orderId, kept, hasEnded }: Sold): Promise<void> {
  const order = await readOrder(rest, orderId);
  if (!order) return;
  const keptOf = (line: ShopOrder['line_items'][number]) => kept[metaOf(line, SKU_KEY)] ?? 0;
  const over = order.line_items.filter((line) => Number(metaOf(line, REDUCED_KEY)) > keptOf(line));
  const isToBeShipped = order.status === 'processing' || order.status === 'completed';
  if (hasEnded && Object.values(kept).every((units) => units === 0)) {
    if (over.length > 0 || isToBeShipped) await changeOrder(rest, order, { status: 'cancelled' });
    return;
  }
  if (over.length === 0) return;
  if (!isToBeShipped) {
    const lines = over.map((line) => ({
      id: line.id,
      quantity: Number(metaOf(line, REDUCED_KEY)) - keptOf(line),
      refund_total: 0,
    }));
    const json = { amount: '0', line_items: lines, api_refund: false, api_restock: true };
    await rest('POST', `orders/${orderId}/refunds`, { json });
    return;
  }
  // Such a refund of no money also mails the buyer, so an order whose lines can still be changed does without.
  const line_items = over.map((line) => ({
    id: line.id,
    meta_data: [{ key: RESTOCKED_KEY, value: line.quantity - keptOf(line) }],
  }));
  await changeOrder(rest, order, { line_items });
}
