import { mayOrderAgain, withinUnitLimits } from '../sale/limits.ts';
import type { Order, Progress, Purchase } from '../sale/order.ts';
import { type Book, withBook } from './book.ts';
import type { Store } from './store.ts';

export type Obstacle = 'sold_out' | 'limit_reached';

/** A new order is its purchase plus `created`, which keeps the answer small on its way between threads. */
export type Recorded = { created: Progress } | { existing: Order } | { code: Obstacle };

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
  return withBook(store, saleId, now, async (book) => {
    await book.load(
      purchases,
      purchases.map((purchase) => purchase.item),
    );
    const expiresAt = now + book.terms.holdSeconds * 1000;
    return purchases.map((purchase): Recorded => {
      const existing = book.find(purchase);
      if (existing) return { existing };
      const reason = mayOrderAgain(book.terms, book.ordersOf(purchase.buyerTag))
        ? obstacleTo(book, purchase)
        : 'limit_reached';
      if (!reason) {
        book.insert(purchase, 'held', expiresAt, null);
        return { created: { state: 'held', version: 1, expiresAt } };
      }
      if (refusals === 'return') return { code: reason };
      book.insert(purchase, 'rejected', null, reason);
      return { created: { state: 'rejected', version: 1, expiresAt: null, reason } };
    });
  });
}

/** What stands between a buyer and these units, for a new purchase and a late payment alike. */
export function obstacleTo(book: Book, purchase: Purchase): Obstacle | undefined {
  const itemLimit = book.item(purchase.item).limitPerBuyer;
  if (!withinUnitLimits(book.terms, itemLimit, book.ordersOf(purchase.buyerTag), purchase)) return 'limit_reached';
  return book.hasUnitsFor(purchase) ? undefined : 'sold_out';
}
