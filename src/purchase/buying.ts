import type { Admission } from '../admission/admission.ts';
import type { Attempt } from '../admission/attempt.ts';
import { hash32 } from '../runtime/bloom.ts';
import { invariant } from '../runtime/errors.ts';
import type { Placed } from '../sale/order.ts';
import { orderTagOf } from '../sale/order-id.ts';
import { type Refusal, type RefusalCode, refuse } from '../sale/refusals.ts';
import type { Item, Sale } from '../sale/sale.ts';
import type { Desk } from './desk.ts';
import type { SoldOutMemory } from './sold-out.ts';

/** These stop a new purchase, but never the repeat of one that has an order. */
const SPARE_REPEATS = new Set<RefusalCode>([
  'not_open',
  'paused',
  'closed',
  'pass_required',
  'not_eligible',
  'challenge_required',
]);

export type PurchaseAttempt = Attempt & { sale: Sale; item: Item };
export type Buy = (attempt: PurchaseAttempt, key: string, quantity: number) => Promise<Placed | Refusal>;

export function buying(admission: Admission, desk: Desk, soldOut: SoldOutMemory): Buy {
  return async (attempt, key, quantity) => {
    const refusal = await admission.admit(attempt);
    if (refusal && !SPARE_REPEATS.has(refusal.code)) return refusal;

    const { sale, item, visitor } = attempt;
    invariant(visitor, 'a purchase has a buyer');
    const purchase = {
      buyerTag: visitor.buyerTag,
      orderTag: orderTagOf(sale.id, item.sku, visitor.buyer, key),
      buyer: visitor.buyer,
      item: item.item,
      sku: item.sku,
      quantity,
      unitPrice: item.price,
      keyHash: hash32(key),
      createdAt: attempt.now,
    };
    if (refusal) {
      const order = await desk.findRepeat(sale, purchase);
      return order ? checkRepeat({ order, isNew: false }, quantity) : refusal;
    }

    const placed = await desk.place(sale, purchase);
    if ('code' in placed) {
      if (placed.code === 'sold_out') soldOut.suspect(sale);
      return placed;
    }
    soldOut.remember(sale.id, purchase.keyHash);
    return checkRepeat(placed, quantity);
  };
}

function checkRepeat(placed: Placed, quantity: number): Placed | Refusal {
  if (placed.order.quantity === quantity) return placed;
  return refuse('idempotency_conflict', `This key has an order with quantity ${placed.order.quantity}.`);
}
