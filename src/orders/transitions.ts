import { OWN_CHECKOUT } from '../contract/own-checkout.ts';
import { type Refusal, refuse } from '../contract/refusals.ts';
import type { Terms } from '../sales/sale.ts';
import type { Order, Progress } from './order.ts';
import type { Tags } from './order-id.ts';

export type Actor = 'buyer' | 'shop' | 'operator' | 'provider' | 'clock';

export type Action =
  | { kind: 'claim'; buyer: string; reference: string }
  | { kind: 'pay'; reference: string }
  | { kind: 'cancel'; expectedVersion?: number; refund?: boolean }
  | { kind: 'refunded' }
  | { kind: 'expire' };

export type Settlement = Tags & Action & { actor: Actor };

export type Change = Partial<Omit<Progress, 'version'>>;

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
    case 'pay':
      return pay(order, step.reference, context);
    case 'cancel':
      return cancel(order, step);
    case 'refunded':
      if (order.state === 'refunded') return undefined;
      return order.state === 'refund_due' || (order.state === 'cancelled' && order.paymentReference)
        ? { state: 'refunded' }
        : wrongState(order);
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
  return {
    checkoutReference: reference,
    expiresAt: Math.max(order.expiresAt ?? 0, now + terms.checkoutSeconds * 1000),
  };
}

function pay(order: Order, reference: string, { now, obstacle }: TransitionContext): Change | Refusal | undefined {
  if (order.paymentReference === reference) return undefined;
  if (order.paymentReference) return refuse('wrong_state', 'The order already has another payment.');
  const payment = { paymentReference: reference, paidAt: now };
  if (order.state === 'held') return { ...payment, state: 'paid' };
  if (order.state === 'cancelled') return { ...payment, state: 'refund_due' };
  if (order.state !== 'expired') return wrongState(order);
  const reason = obstacle();
  return reason ? { ...payment, state: 'refund_due', reason } : { ...payment, state: 'paid' };
}

function cancel(order: Order, step: Settlement & { kind: 'cancel' }): Change | Refusal | undefined {
  const { actor, expectedVersion = order.version, refund } = step;
  // The reason outlives the state: a cancelled order that is paid anyway becomes refund_due.
  if (order.reason?.startsWith('cancelled_by_')) return undefined;
  if (expectedVersion !== order.version) {
    return refuse('stale', `The order has changed since it was read, and is ${order.state} now.`);
  }
  const isUnpaid = order.state === 'held' || order.state === 'expired';
  if (!isUnpaid && (order.state !== 'paid' || actor === 'buyer')) return wrongState(order);
  if (actor === 'buyer' && (order.checkoutReference ?? OWN_CHECKOUT) !== OWN_CHECKOUT)
    return refuse('wrong_state', 'A checkout has claimed the order.');
  return { state: refund && order.state === 'paid' ? 'refund_due' : 'cancelled', reason: `cancelled_by_${actor}` };
}

function hasLapsed(order: Order, now: number): boolean {
  return order.state === 'held' && (order.expiresAt ?? 0) <= now;
}

export function wrongState(order: Order): Refusal {
  return refuse('wrong_state', `The order is ${order.state}.`);
}
