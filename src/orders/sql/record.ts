import { isRefusal, type Refusal, refuse } from '../../contract/refusals.ts';
import type { Store } from '../../platform/sql/store.ts';
import { takeFromSpare } from '../../sales/claims.ts';
import type { Units } from '../../sales/lines.ts';
import { CLAIM_LASTS_MS, mayOrderAgain } from '../limits.ts';
import type { Order, Progress, Purchase } from '../order.ts';
import { itemsOf, linesOf } from '../order.ts';
import { inSaleTransaction, type SaleTransaction } from './sale-transaction.ts';

export type Obstacle = 'sold_out' | 'limit_reached';

/** A new order is its purchase plus `created`, which keeps the answer small on its way between threads. */
export type Recorded = { created: Progress & { seq: number } } | { existing: Order } | Refusal;

/**
 * Decides a batch of purchases in arrival order, in one transaction.
 * With `refusals: 'store'` a refused purchase becomes a rejected order, because its buyer was told `queued`.
 */
export function record(
  store: Store,
  saleId: string,
  purchases: Purchase[],
  now: number,
  refusals: 'return' | 'store',
): Promise<Recorded[]> {
  return inSaleTransaction(store, saleId, now, async (transaction) => {
    await transaction.load(purchases, itemsOf(purchases));
    return purchases.map((purchase): Recorded => {
      const recorded = decide(transaction, purchase, [], now);
      if (!isRefusal(recorded) || refusals === 'return') return recorded;
      const reason = recorded.code;
      const { seq } = transaction.insert(purchase, 'rejected', null, reason);
      return { created: { seq, state: 'rejected', version: 1, expiresAt: null, reason } };
    });
  });
}

/** Makes a held order of a purchase, unless it is a repeat or is refused. `own` is what the buyer's turn gives them. */
export function decide(transaction: SaleTransaction, purchase: Purchase, own: Units[], now: number): Recorded {
  const existing = transaction.find(purchase);
  if (existing) return { existing };
  if (!mayOrderAgain(transaction.terms, transaction.ordersOf(purchase.buyerTag))) return refuse('limit_reached');
  if (transaction.terms.series?.limitPerDay && now - purchase.createdAt > CLAIM_LASTS_MS) return refuse('unavailable');
  const obstacle = secureUnits(transaction, purchase, own);
  if (obstacle) return refuse(obstacle);
  const expiresAt = now + transaction.terms.holdSeconds * 1000;
  const { seq } = transaction.insert(purchase, 'held', expiresAt, null);
  return { created: { seq, state: 'held', version: 1, expiresAt } };
}

/**
 * Says why a buyer cannot have these units, if they cannot. Otherwise the caller must take them. A new purchase and a
 * late payment both ask this.
 */
export function secureUnits(transaction: SaleTransaction, purchase: Purchase, own: Units[]): Obstacle | undefined {
  const lines = linesOf(purchase);
  if (!transaction.isWithinLimits(purchase.buyerTag, lines)) return 'limit_reached';
  const freeOf = (item: number) => transaction.freeUnits(item);
  if (lines.some(({ item, quantity }) => quantity > freeOf(item))) return 'sold_out';
  return !transaction.claims || takeFromSpare(transaction.claims, lines, own, freeOf) ? undefined : 'sold_out';
}
