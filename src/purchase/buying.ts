import type { Admission } from '../admission/admission.ts';
import type { Attempt } from '../admission/attempt.ts';
import { hash32 } from '../runtime/bloom.ts';
import { invariant } from '../runtime/errors.ts';
import { formatMoney, isSameAmount } from '../sale/money.ts';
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
  'price_changed',
]);

export type PurchaseAttempt = Attempt & { sale: Sale; item: Item };

export interface PurchaseRequest {
  key: string;
  quantity: number;
  /** The total that the buyer has seen. */
  expectedTotal: string | undefined;
}

export type Buy = (attempt: PurchaseAttempt, request: PurchaseRequest) => Promise<Placed | Refusal>;

export function buying(admission: Admission, desk: Desk, soldOut: SoldOutMemory): Buy {
  return async (attempt, request) => {
    const { key, quantity } = request;
    const refusal = (await admission.admit(attempt)) ?? checkTotal(attempt, request);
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

function checkTotal(
  { sale, item }: PurchaseAttempt,
  { quantity, expectedTotal }: PurchaseRequest,
): Refusal | undefined {
  if (expectedTotal === undefined) return undefined;
  const total = formatMoney(BigInt(item.price) * BigInt(quantity), sale.decimals);
  return isSameAmount(total, expectedTotal)
    ? undefined
    : refuse('price_changed', `The total is ${total} ${sale.currency}.`);
}

function checkRepeat(placed: Placed, quantity: number): Placed | Refusal {
  if (placed.order.quantity === quantity) return placed;
  return refuse('idempotency_conflict', `This key has an order with quantity ${placed.order.quantity}.`);
}
