import type { Order } from './order.ts';
import type { Terms } from './sale.ts';

/** Every decision reads all of a buyer's orders in the sale, so their number has a ceiling. */
export const MAX_ORDERS_PER_BUYER = 1000;

type Wanted = Pick<Order, 'item' | 'quantity'>;

/** Whether a buyer who has `orders` may also have `wanted`. gate/reserve.lua applies the same rules. */
export function withinUnitLimits(terms: Terms, itemLimit: number, orders: Order[], wanted: Wanted): boolean {
  let ofItem = wanted.quantity;
  let ofSale = wanted.quantity;
  for (const order of orders) {
    if (order.state !== 'held' && order.state !== 'paid') continue;
    ofSale += order.quantity;
    if (order.item === wanted.item) ofItem += order.quantity;
  }
  return ofItem <= itemLimit && ofSale <= (terms.limitPerBuyer ?? ofSale);
}

export function mayOrderAgain(terms: Terms, orders: Order[]): boolean {
  const unpaid = orders.filter(({ state }) => state === 'expired' || state === 'cancelled').length;
  return unpaid < terms.maxUnpaidPerBuyer && orders.length < MAX_ORDERS_PER_BUYER;
}
