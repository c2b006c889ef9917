import { isRefusal, type Refusal } from '../../contract/refusals.ts';
import type { Store } from '../../platform/sql/store.ts';
import { saleKeyOf } from '../../sales/sale-key.ts';
import { NO_SUCH_ORDER, type Order } from '../order.ts';
import { type Settlement, transition } from '../transitions.ts';
import { selectHolds } from './read-orders.ts';
import { secureUnits } from './record.ts';
import { inSaleTransaction, type SaleTransaction } from './sale-transaction.ts';

/** Flashgate's own checkout ends its holds itself, once their payments are closed. This is for when no worker can. */
const LONGEST_CLOSING_MS = 3_600_000;

/** Applies claims, payments, cancellations and expiries in arrival order, in one transaction. */
export function settle(store: Store, saleId: string, steps: Settlement[], now: number): Promise<(Order | Refusal)[]> {
  return inSaleTransaction(store, saleId, now, async (transaction) => {
    await transaction.load(steps, []);
    return steps.map((step) => applySettlement(transaction, step, now));
  });
}

/** The step's order must have been loaded. */
export function applySettlement(transaction: SaleTransaction, step: Settlement, now: number): Order | Refusal {
  const order = transaction.find(step);
  if (!order) return NO_SUCH_ORDER;
  const change = transition(order, step, {
    now,
    terms: transaction.terms,
    // The buyer of an expired order may have used their daily limit in another sale since.
    obstacle: () => (transaction.terms.series?.limitPerDay ? 'limit_reached' : secureUnits(transaction, order, [])),
  });
  if (isRefusal(change)) return change;
  if (change) transaction.change(order, change, step.actor, now);
  return { ...order };
}

/** Ends up to `limit` holds whose time is up. The search takes no lock; `settle` checks each again. */
export async function expireDue(store: Store, saleId: string, now: number, limit: number): Promise<Order[]> {
  const due = await store.dialect
    .selectByIndex(store.db, 'orders', 'by_expiry', ['saleKey', saleKeyOf(saleId)])
    .select(['buyerTag', 'orderTag'])
    .where('state', '=', 'held')
    .where('expiresAt', '<=', now)
    .where((is) =>
      is('settledBy', 'is', null)
        .or('settledBy', '!=', 'checkout')
        .or('expiresAt', '<=', now - LONGEST_CLOSING_MS),
    )
    .orderBy('expiresAt')
    .limit(limit)
    .execute();
  if (due.length === 0) return [];
  const steps = due.map((tags): Settlement => ({ ...tags, kind: 'expire', actor: 'clock' }));
  return (await settle(store, saleId, steps, now)).filter((result): result is Order => !isRefusal(result));
}

export async function nextHoldEnd({ db, dialect }: Store, saleId: string): Promise<number | null> {
  return (await selectHolds(dialect, db, saleKeyOf(saleId), 0).limit(1).executeTakeFirst())?.expiresAt ?? null;
}
