import { unitsAllowed } from '../../contract/buyer-limits.ts';
import { type Refusal, refuse } from '../../contract/refusals.ts';
import type { Store } from '../../platform/sql/store.ts';
import { mayOrderAgain } from '../limits.ts';
import type { Order, Progress, Purchase } from '../order.ts';
import { inSaleTransaction, type SaleTransaction } from './sale-transaction.ts';

export type Obstacle = 'sold_out' | 'limit_reached';

/** A new order is its purchase plus `created`, which keeps the answer small on its way between threads. */
export type Recorded = { created: Progress } | { existing: Order } | Refusal;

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
    await transaction.load(
      purchases,
      purchases.map((purchase) => purchase.item),
    );
    const expiresAt = now + transaction.terms.holdSeconds * 1000;
    return purchases.map((purchase): Recorded => {
      const existing = transaction.find(purchase);
      if (existing) return { existing };
      const reason = mayOrderAgain(transaction.terms, transaction.ordersOf(purchase.buyerTag))
        ? obstacleTo(transaction, purchase)
        : 'limit_reached';
      if (!reason) {
        transaction.insert(purchase, 'held', expiresAt, null);
        return { created: { state: 'held', version: 1, expiresAt } };
      }
      if (refusals === 'return') return refuse(reason);
      transaction.insert(purchase, 'rejected', null, reason);
      return { created: { state: 'rejected', version: 1, expiresAt: null, reason } };
    });
  });
}

/** Says why a buyer cannot have these units, if they cannot. A new purchase and a late payment both ask this. */
export function obstacleTo(transaction: SaleTransaction, purchase: Purchase): Obstacle | undefined {
  const limits = { ofItem: transaction.item(purchase.item).limitPerBuyer, ofSale: transaction.terms.limitPerBuyer };
  if (purchase.quantity > unitsAllowed(limits, purchase.sku, transaction.ordersOf(purchase.buyerTag)))
    return 'limit_reached';
  return transaction.hasUnitsFor(purchase) ? undefined : 'sold_out';
}
