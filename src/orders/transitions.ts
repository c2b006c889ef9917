import { formatMoney, isSameAmount } from '../contract/money.ts';
import type { RefundReason, Settler } from '../contract/order-states.ts';
import { type Refusal, refuse } from '../contract/refusals.ts';
import { formatTime } from '../contract/time.ts';
import type { Shipment } from '../contract/views.ts';
import type { Terms } from '../sales/sale.ts';
import { totalOfOrder } from './money.ts';
import { type Change, isErased, type Order, WHOLLY_REFUNDED, wrongState } from './order.ts';
import type { Tags } from './order-id.ts';
import type { Actor, ExtraPayment } from './refund.ts';
import {
  askForRefund,
  followProvider,
  IS_IN_CHECKOUT,
  isAllRefunded,
  type ProvidersWord,
  type RefundRequest,
  refundExtra,
  refundTheRest,
  reportRefund,
  reportRefunded,
} from './refunding.ts';

export type Action =
  | { kind: 'claim'; buyer: string; reference: string }
  | { kind: 'release'; reference: string }
  | { kind: 'pay'; reference: string; amount?: string | undefined }
  | { kind: 'cancel'; expectedVersion?: number; refund?: boolean }
  | { kind: 'expire' }
  | ({ kind: 'refund' | 'ask_for_refund' } & RefundRequest)
  | { kind: 'refunded' }
  | { kind: 'ship'; shipment: Shipment | null }
  // Only Flashgate's own checkout takes the rest.
  | { kind: 'enter_checkout'; isKeptWaiting?: boolean }
  | { kind: 'leave_checkout' }
  | { kind: 'await_payment'; isPending: boolean; keepsHold: boolean }
  | { kind: 'refund_extra'; extra: ExtraPayment; minorUnits: number; reason: RefundReason }
  | ({ kind: 'follow_provider' } & ProvidersWord);

export type Settlement = Tags & Action & { actor: Actor };

export interface TransitionContext {
  now: number;
  terms: Terms;
  /** Says why an expired order cannot have its units back, if it cannot. */
  obstacle(): 'sold_out' | 'limit_reached' | undefined;
}

type Outcome = Change | Refusal | undefined;

const LONGEST_WAIT_MS = 3_600_000;
const LONGEST_PENDING_MS = 30 * 86_400_000;
const IS_CLAIMED = refuse('wrong_state', 'Another checkout has claimed the order.');
const IS_ON_ITS_WAY = refuse('wrong_state', "The buyer's payment is on its way through a provider. It may take days.");
const SETTLER_OF: Record<Actor, Settler> = {
  shop: 'shop',
  operator: 'person',
  provider: 'checkout',
  buyer: 'checkout',
  clock: 'checkout',
};

/** Decides what a settlement does to an order. The result is a change, a refusal, or nothing if it is a repeat. */
export function transition(order: Order, step: Settlement, context: TransitionContext): Outcome {
  const { now, terms } = context;
  const asker = { actor: step.actor, now };
  switch (step.kind) {
    case 'claim':
      return claim(order, step, context);
    case 'release':
      return release(order, step.reference);
    case 'pay':
      return pay(order, step, context);
    case 'cancel':
      return cancel(order, step, now);
    case 'expire':
      return hasLapsed(order, now) ? { state: 'expired' } : undefined;
    case 'refund':
      return reportRefund(order, step, asker, terms.decimals);
    case 'ask_for_refund':
      return askForRefund(order, step, asker, terms.decimals);
    case 'refunded':
      return reportRefunded(order, asker);
    case 'ship':
      return ship(order, step.shipment, now);
    case 'enter_checkout':
      return enterCheckout(order, step.isKeptWaiting ?? false, context);
    case 'leave_checkout':
      if (order.state !== 'held' || order.settledBy !== 'checkout') return undefined;
      return { settledBy: null, ...(hasLapsed(order, now) && { state: 'expired' }) };
    case 'await_payment':
      return awaitPayment(order, step, now);
    case 'refund_extra':
      return refundExtra(order, step.extra, step.minorUnits, step.reason, now);
    case 'follow_provider':
      return followProvider(order, step, now);
  }
}

function claim(order: Order, { buyer, reference }: Action & { kind: 'claim' }, context: TransitionContext): Outcome {
  if (order.buyer !== buyer) return refuse('forbidden', 'The order belongs to another buyer.');
  if (hasLapsed(order, context.now)) return refuse('wrong_state', 'The hold has ended.');
  if (order.state !== 'held' && order.state !== 'paid') return wrongState(order);
  if (order.checkoutReference === reference) return undefined;
  if (order.checkoutReference || order.settledBy === 'checkout') return IS_CLAIMED;
  if (order.state === 'paid') return wrongState(order);
  return { settledBy: 'shop', checkoutReference: reference, expiresAt: endOfCheckout(order, context) };
}

function enterCheckout(order: Order, isKeptWaiting: boolean, context: TransitionContext): Outcome {
  if (order.state !== 'held') return wrongState(order);
  if (hasLapsed(order, context.now)) return refuse('wrong_state', 'The hold has ended.');
  if (order.pendingSince) return IS_ON_ITS_WAY;
  if (order.settledBy && order.settledBy !== 'checkout') return IS_CLAIMED;
  const end = endOfCheckout(order, context, isKeptWaiting ? LONGEST_WAIT_MS : 0);
  if (!order.settledBy) return { settledBy: 'checkout', expiresAt: end };
  // A buyer whom the checkout has not let pay yet asks every few seconds, and few of those need to change the order.
  const isWorthIt = end - (order.expiresAt ?? 0) > (context.terms.checkoutSeconds * 1000) / 2;
  return isKeptWaiting && isWorthIt ? { expiresAt: end } : undefined;
}

/** A shop may ship an order before its money has come. So that hold lasts until the shop has been paid, or calls it off. */
function awaitPayment(
  order: Order,
  { isPending, keepsHold }: Action & { kind: 'await_payment' },
  now: number,
): Outcome {
  if (isPending === Boolean(order.pendingSince)) return undefined;
  const hold = keepsHold && order.state === 'held' && { expiresAt: isPending ? now + LONGEST_PENDING_MS : now };
  return { pendingSince: isPending ? now : null, ...hold };
}

/** Releasing and claiming again must not keep a hold for ever, so only the hold's first end can be extended from. */
function endOfCheckout({ createdAt, expiresAt }: Order, { now, terms }: TransitionContext, waitMs = 0): number {
  return Math.max(
    expiresAt ?? 0,
    Math.min(now, createdAt + terms.holdSeconds * 1000 + waitMs) + terms.checkoutSeconds * 1000,
  );
}

/** A release that arrives after another shop's checkout has claimed the order is an old one, and does nothing. */
function release(order: Order, reference: string): Outcome {
  if (order.settledBy === 'checkout') return IS_IN_CHECKOUT;
  if (order.checkoutReference !== reference) return undefined;
  return order.paymentReference ? wrongState(order) : { settledBy: null, checkoutReference: null };
}

function pay(order: Order, step: Settlement & { kind: 'pay' }, { now, terms, obstacle }: TransitionContext): Outcome {
  const { reference, amount, actor } = step;
  if (order.paymentReference === reference) return undefined;
  if (order.paymentReference) return refuse('wrong_state', 'The order already has another payment.');
  if (order.state !== 'held' && order.state !== 'expired' && order.state !== 'cancelled') return wrongState(order);
  const settledBy = SETTLER_OF[actor];
  if (settledBy === 'checkout' && order.settledBy === 'shop') return IS_CLAIMED;
  if (settledBy !== 'checkout' && order.pendingSince) return IS_ON_ITS_WAY;

  const payment = { settledBy, paymentReference: reference, paidAt: now };
  const isWrong = amount !== undefined && !isSameAmount(amount, formatMoney(totalOfOrder(order), terms.decimals));
  const whyNot = () =>
    isWrong ? 'wrong_amount' : order.state === 'expired' && (isErased(order) ? 'buyer_erased' : obstacle());
  const reason = order.state === 'cancelled' ? order.reason : whyNot();
  return reason
    ? ending(order, { ...payment, state: 'refund_due', reason }, actor, now)
    : { ...payment, state: 'paid' };
}

function cancel(order: Order, step: Settlement & { kind: 'cancel' }, now: number): Outcome {
  const { actor, expectedVersion = order.version } = step;
  // The reason outlives the state: a cancelled order that is paid anyway becomes refund_due.
  if (order.reason?.startsWith('cancelled_by_')) return undefined;
  if (expectedVersion !== order.version) {
    return refuse('stale', `The order has changed since it was read, and is ${order.state} now.`);
  }
  const reason = `cancelled_by_${actor}`;
  if (order.state === 'held' || order.state === 'expired') {
    if (actor === 'buyer' && order.state === 'held' && order.pendingSince) return IS_ON_ITS_WAY;
    const isClaimed = actor === 'buyer' && order.settledBy === 'shop';
    return isClaimed ? refuse('wrong_state', 'A checkout has claimed the order.') : { state: 'cancelled', reason };
  }
  if (actor === 'buyer') return wrongState(order);
  // Such an order has ended already, and only its units are still to go back on sale.
  if (order.reason === WHOLLY_REFUNDED) return { reason };
  if (order.state !== 'paid') return wrongState(order);
  if (totalOfOrder(order) === 0n) return { state: 'cancelled', reason };
  const ifTracked = isAllRefunded(order) ? 'refunded' : 'refund_due';
  return ending(order, { state: step.refund ? ifTracked : 'cancelled', reason }, actor, now);
}

/** Null takes a shipment back. A corrected one keeps the time of the first. */
export function ship(order: Order, shipment: Shipment | null, now: number): Outcome {
  if (!shipment) return order.shipment ? { shipment: null } : undefined;
  if (order.state !== 'paid') return wrongState(order);
  const { carrier, trackingNumber, trackingUrl } = shipment;
  const { shippedAt = formatTime(now) } = JSON.parse(order.shipment ?? '{}');
  const json = JSON.stringify({ carrier, trackingNumber, trackingUrl, shippedAt });
  return json === order.shipment ? undefined : { shipment: json };
}

/** Whatever Flashgate's own checkout took for an order that ends is owed back in the same change. */
function ending(order: Order, change: Change, actor: Actor, now: number): Change {
  const ended = { ...order, ...change };
  return ended.settledBy === 'checkout' ? { ...change, ...refundTheRest(ended, { actor, now }) } : change;
}

function hasLapsed(order: Order, now: number): boolean {
  return order.state === 'held' && (order.expiresAt ?? 0) <= now;
}
