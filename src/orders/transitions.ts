import { formatMoney, isSameAmount } from '../contract/money.ts';
import { OWN_CHECKOUT } from '../contract/own-checkout.ts';
import { type Refusal, refuse } from '../contract/refusals.ts';
import type { Terms } from '../sales/sale.ts';
import type { Order, Progress } from './order.ts';
import { isErased, linesOf, refundedOf, refundsOf, totalOf } from './order.ts';
import type { Tags } from './order-id.ts';

const MAX_REFUNDS = 50;

export type Actor = 'buyer' | 'shop' | 'operator' | 'provider' | 'clock';

export type Action =
  | { kind: 'claim'; buyer: string; reference: string }
  | { kind: 'release'; reference: string }
  | { kind: 'pay'; reference: string; amount?: string | undefined }
  | { kind: 'refund'; reference: string; minorUnits: number }
  | { kind: 'cancel'; expectedVersion?: number; refund?: boolean }
  | { kind: 'refunded' }
  | { kind: 'expire' };

export type Settlement = Tags & Action & { actor: Actor };

export type Change = Partial<Omit<Progress, 'version'> & Pick<Order, 'buyer' | 'contact'>>;

export interface TransitionContext {
  now: number;
  terms: Terms;
  /** Says why an expired order cannot have its units back, if it cannot. */
  obstacle(): 'sold_out' | 'limit_reached' | undefined;
}

/** Decides what a settlement does to an order. The result is a change, a refusal, or nothing if it is a repeat. */
export function transition(order: Order, step: Settlement, context: TransitionContext): Change | Refusal | undefined {
  switch (step.kind) {
    case 'claim':
      return claim(order, step, context);
    case 'release':
      return release(order, step.reference);
    case 'pay':
      return pay(order, step, context);
    case 'refund':
      return refund(order, step);
    case 'cancel':
      return cancel(order, step);
    case 'refunded':
      if (order.state === 'refunded') return undefined;
      return owesRefund(order) ? { state: 'refunded' } : wrongState(order);
    case 'expire':
      return hasLapsed(order, context.now) ? { state: 'expired' } : undefined;
  }
}

function claim(order: Order, { buyer, reference }: Action & { kind: 'claim' }, { now, terms }: TransitionContext) {
  if (order.buyer !== buyer) return refuse('forbidden', 'The order belongs to another buyer.');
  if (hasLapsed(order, now)) return refuse('wrong_state', 'The hold has ended.');
  if (order.state !== 'held' && order.state !== 'paid') return wrongState(order);
  if (order.checkoutReference === reference) return undefined;
  if (order.checkoutReference) return refuse('wrong_state', 'Another checkout has claimed the order.');
  if (order.state === 'paid') return wrongState(order);
  // Releasing and claiming again must not keep a hold for ever, so only the hold's first end can be extended from.
  const extendedFrom = Math.min(now, order.createdAt + terms.holdSeconds * 1000);
  return {
    checkoutReference: reference,
    expiresAt: Math.max(order.expiresAt ?? 0, extendedFrom + terms.checkoutSeconds * 1000),
  };
}

/** A release that arrives after another checkout has claimed the order is an old one, and does nothing. */
function release(order: Order, reference: string): Change | Refusal | undefined {
  if (order.checkoutReference !== reference) return undefined;
  return order.paymentReference ? wrongState(order) : { checkoutReference: null };
}

function pay(
  order: Order,
  { reference, amount }: Action & { kind: 'pay' },
  { now, terms, obstacle }: TransitionContext,
): Change | Refusal | undefined {
  if (order.paymentReference === reference) return undefined;
  if (order.paymentReference) return refuse('wrong_state', 'The order already has another payment.');
  const payment = { paymentReference: reference, paidAt: now };
  if (order.state === 'cancelled') return { ...payment, state: 'refund_due' };
  if (order.state !== 'held' && order.state !== 'expired') return wrongState(order);
  const isWrong = amount !== undefined && !isSameAmount(amount, formatMoney(totalOfOrder(order), terms.decimals));
  const reason = isWrong
    ? 'wrong_amount'
    : order.state === 'expired' && (isErased(order) ? 'buyer_erased' : obstacle());
  return reason ? { ...payment, state: 'refund_due', reason } : { ...payment, state: 'paid' };
}

/** A paid order keeps its units whatever is refunded. Only a cancellation gives them back. */
function refund(order: Order, { reference, minorUnits }: Action & { kind: 'refund' }): Change | Refusal | undefined {
  const earlier = refundsOf(order);
  const [, repeated] = earlier.find(([known]) => known === reference) ?? [];
  if (repeated !== undefined)
    return repeated === minorUnits
      ? undefined
      : refuse('idempotency_conflict', 'This refund was recorded with another amount.');
  if (order.state !== 'paid' && !owesRefund(order)) return wrongState(order);
  const left = totalOfOrder(order) - refundedOf(order) - BigInt(minorUnits);
  if (left < 0n) return refuse('invalid_request', "amount: the refunds would be more than the order's total.");
  if (earlier.length >= MAX_REFUNDS) return refuse('too_large', `An order has at most ${MAX_REFUNDS} refunds.`);
  return {
    refunds: JSON.stringify([...earlier, [reference, minorUnits]]),
    ...(left === 0n && owesRefund(order) && { state: 'refunded' }),
  };
}

const totalOfOrder = (order: Order) => totalOf(linesOf(order), order.shippingFee);
const owesRefund = ({ state, paymentReference }: Order) =>
  state === 'refund_due' || (state === 'cancelled' && Boolean(paymentReference));

function cancel(order: Order, step: Settlement & { kind: 'cancel' }): Change | Refusal | undefined {
  const { actor, expectedVersion = order.version } = step;
  // The reason outlives the state: a cancelled order that is paid anyway becomes refund_due.
  if (order.reason?.startsWith('cancelled_by_')) return undefined;
  if (expectedVersion !== order.version) {
    return refuse('stale', `The order has changed since it was read, and is ${order.state} now.`);
  }
  const isUnpaid = order.state === 'held' || order.state === 'expired';
  if (!isUnpaid && (order.state !== 'paid' || actor === 'buyer')) return wrongState(order);
  if (actor === 'buyer' && (order.checkoutReference ?? OWN_CHECKOUT) !== OWN_CHECKOUT)
    return refuse('wrong_state', 'A checkout has claimed the order.');
  const ifTracked = refundedOf(order) > 0n && refundedOf(order) === totalOfOrder(order) ? 'refunded' : 'refund_due';
  return { state: step.refund && order.state === 'paid' ? ifTracked : 'cancelled', reason: `cancelled_by_${actor}` };
}

function hasLapsed(order: Order, now: number): boolean {
  return order.state === 'held' && (order.expiresAt ?? 0) <= now;
}

export function wrongState(order: Order): Refusal {
  return refuse('wrong_state', `The order is ${order.state}.`);
}
