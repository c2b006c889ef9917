import { NO_SUCH_ORDER, type Order } from '../sale/order.ts';
import { saleKeyOf } from '../sale/order-id.ts';
import { isRefusal, type Refusal } from '../sale/refusals.ts';
import { type Settlement, transition } from '../sale/transitions.ts';
import { withBook } from './book.ts';
import { obstacleTo } from './record.ts';
import type { Store } from './store.ts';

/** Applies claims, payments, cancellations and expiries in arrival order, in one transaction. */
export function settle(store: Store, saleId: string, steps: Settlement[], now: number): Promise<(Order | Refusal)[]> {
  return withBook(store, saleId, now, async (book) => {
    await book.load(steps, []);
    return steps.map((step) => {
      const order = book.find(step);
      if (!order) return NO_SUCH_ORDER;
      const change = transition(order, step, { now, terms: book.terms, obstacle: () => obstacleTo(book, order) });
      if (isRefusal(change)) return change;
      if (change) book.change(order, change, step.actor, now);
      return { ...order };
    });
  });
}

/** Ends up to `limit` holds whose time is up. The search takes no lock; `settle` checks each again. */
export async function expireDue(store: Store, saleId: string, now: number, limit: number): Promise<Order[]> {
  const due = await store.dialect
    .ordersBy(store.db, 'by_expiry')
    .select(['buyerTag', 'orderTag'])
    .where('saleKey', '=', saleKeyOf(saleId))
    .where('state', '=', 'held')
    .where('expiresAt', '<=', now)
    .orderBy('expiresAt')
    .limit(limit)
    .execute();
  if (due.length === 0) return [];
  const steps = due.map((tags): Settlement => ({ ...tags, kind: 'expire', actor: 'clock' }));
  return (await settle(store, saleId, steps, now)).filter((result): result is Order => !isRefusal(result));
}
