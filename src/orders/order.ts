import { formatMoney } from '../contract/money.ts';
import type { OrderState } from '../contract/order-states.ts';
import type { Refusal } from '../contract/refusals.ts';
import { refuse } from '../contract/refusals.ts';
import { formatTime } from '../contract/time.ts';
import type { OrderView } from '../contract/views.ts';
import type { Sale } from '../sales/sale.ts';
import { orderIdOf, type Tags } from './order-id.ts';

/** A purchase is a request to buy that has passed admission. */
export interface Purchase extends Tags {
  buyer: string;
  item: number;
  sku: string;
  quantity: number;
  /** This was the price when the purchase was accepted, in minor units. */
  unitPrice: number;
  /** The sold-out memory recognises a winner's retry by this `hash32` of the idempotency key. */
  keyHash: number;
  createdAt: number;
}

/** These are the fields that change over an order's life. */
export interface Progress {
  state: OrderState;
  version: number;
  expiresAt: number | null;
  paidAt?: number | null;
  checkoutReference?: string | null;
  paymentReference?: string | null;
  reason?: string | null;
}

export type Order = Purchase & Progress;

/** The fields are spelt out because this runs for every order, and spreading two objects is several times slower. */
export function orderFrom(purchase: Purchase, progress: Progress): Order {
  return {
    buyerTag: purchase.buyerTag,
    orderTag: purchase.orderTag,
    buyer: purchase.buyer,
    item: purchase.item,
    sku: purchase.sku,
    quantity: purchase.quantity,
    unitPrice: purchase.unitPrice,
    keyHash: purchase.keyHash,
    createdAt: purchase.createdAt,
    state: progress.state,
    version: progress.version,
    expiresAt: progress.expiresAt,
    reason: progress.reason ?? null,
  };
}

/** This is the outcome of a purchase that was not refused. */
export interface Placed {
  order: Order;
  isNew: boolean;
}

export const NO_SUCH_ORDER: Refusal = refuse('not_found', 'There is no such order.');

export function viewOrder(sale: Pick<Sale, 'id' | 'currency' | 'decimals'>, order: Order): OrderView {
  return {
    id: orderIdOf(sale.id, order),
    sale: sale.id,
    sku: order.sku,
    buyer: order.buyer,
    quantity: order.quantity,
    unitPrice: formatMoney(order.unitPrice, sale.decimals),
    total: formatMoney(BigInt(order.unitPrice) * BigInt(order.quantity), sale.decimals),
    currency: sale.currency,
    state: order.state,
    version: order.version,
    createdAt: formatTime(order.createdAt),
    expiresAt: order.expiresAt === null ? null : formatTime(order.expiresAt),
    paidAt: order.paidAt ? formatTime(order.paidAt) : undefined,
    checkoutReference: order.checkoutReference ?? undefined,
    paymentReference: order.paymentReference ?? undefined,
    reason: order.reason ?? undefined,
  };
}
