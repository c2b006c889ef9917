import type { Admission } from '../admission/admission.ts';
import type { AdmissionRequest } from '../admission/request.ts';
import { formatMoney, isSameAmount } from '../contract/money.ts';
import { isRefusal, type Refusal, type RefusalCode, refuse } from '../contract/refusals.ts';
import { hash32 } from '../platform/bloom.ts';
import { invariant } from '../platform/errors.ts';
import type { Item, Sale } from '../sales/sale.ts';
import type { Placed } from './order.ts';
import { orderTagOf } from './order-id.ts';
import type { OrderPlacer } from './placer.ts';
import type { SoldOutMemory } from './sold-out-memory.ts';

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

type PurchaseAdmission = AdmissionRequest & { sale: Sale; item: Item };

interface PurchaseDetails {
  key: string;
  quantity: number;
  /** The total that the buyer has seen. */
  expectedTotal: string | undefined;
}

export type Buy = (request: PurchaseAdmission, details: PurchaseDetails) => Promise<Placed | Refusal>;

export function createBuy(admission: Admission, placer: OrderPlacer, soldOut: SoldOutMemory): Buy {
  return async (request, details) => {
    const { key, quantity } = details;
    const refusal = (await admission.admit(request)) ?? checkTotal(request, details);
    if (refusal && !SPARE_REPEATS.has(refusal.code)) return refusal;

    const { sale, item, identity } = request;
    invariant(identity, 'a purchase has a buyer');
    const purchase = {
      buyerTag: identity.buyerTag,
      orderTag: orderTagOf(sale.id, item.sku, identity.buyer, key),
      buyer: identity.buyer,
      item: item.item,
      sku: item.sku,
      quantity,
      unitPrice: item.price,
      keyHash: hash32(key),
      createdAt: request.now,
    };
    if (refusal) {
      const order = await placer.findRepeat(sale, purchase);
      return order ? checkRepeat({ order, isNew: false }, quantity) : refusal;
    }

    const placed = await placer.place(sale, purchase);
    if (isRefusal(placed)) {
      if (placed.code === 'sold_out') soldOut.suspect(sale);
      return placed;
    }
    soldOut.remember(sale.id, purchase.keyHash);
    return checkRepeat(placed, quantity);
  };
}

function checkTotal(
  { sale, item }: PurchaseAdmission,
  { quantity, expectedTotal }: PurchaseDetails,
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
