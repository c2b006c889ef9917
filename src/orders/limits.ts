import type { Terms } from '../sales/sale.ts';
import type { Order } from './order.ts';

/** Every decision reads all of a buyer's orders in the sale, so their number has a ceiling. */
export const MAX_ORDERS_PER_BUYER = 1000;

export function mayOrderAgain(terms: Terms, orders: Order[]): boolean {
  const unpaid = orders.filter(({ state }) => state === 'expired' || state === 'cancelled').length;
  return unpaid < terms.maxUnpaidPerBuyer && orders.length < MAX_ORDERS_PER_BUYER;
}

/** In a series with a daily limit, a purchase counts only while the claim that was stored for it lasts. */
export const CLAIM_LASTS_MS = 300_000;
