// These are the transitions that change an order's refunds.

import { formatMoney } from '../contract/money.ts';
import type { RefundReason } from '../contract/order-states.ts';
import { isRefusal, type Refusal, refuse } from '../contract/refusals.ts';
import { totalOfOrder } from './money.ts';
import { type Change, linesOf, type Order, WHOLLY_REFUNDED, wrongState } from './order.ts';
import { type Actor, type ExtraPayment, isOfTheTotal, quantityIn, type Refund, refundsOf, sumOf } from './refund.ts';

/** WeChat Pay allows no more for one payment. */
const MAX_REFUNDS = 50;
export const IS_IN_CHECKOUT = refuse(
  'wrong_state',
  "Flashgate's own checkout settles this order. To refund it, use POST /v1/admin/orders/{id}/refunds.",
);

export interface RefundRequest {
  reference: string;
  minorUnits?: number | undefined;
  lines?: { sku: string; quantity: number }[] | undefined;
  restock?: boolean | undefined;
}

/** Says what a provider has done with one payment. `made` has a figure for each of that payment's refunds. */
export interface ProvidersWord {
  paymentReference: string;
  made: number[];
  /** This much more has gone back than was asked for here. */
  surplus: number;
  disputed: number;
}

interface Asker {
  actor: Actor;
  now: number;
}

const ownOf = (order: Order) => refundsOf(order).filter(isOfTheTotal);
export const leftOf = (order: Order) => Number(totalOfOrder(order) - sumOf(ownOf(order), 'units'));
const owesRefund = ({ state, paymentReference }: Order) =>
  state === 'refund_due' || (state === 'cancelled' && Boolean(paymentReference));

/** Lists the refunds of one payment, which may be the order's own or an extra one. */
export const refundsOfPayment = (order: Order, reference: string, refunds = refundsOf(order)) =>
  refunds.filter(({ extra }) => (extra?.reference ?? order.paymentReference) === reference);

/** Gives the change to these refunds, with the state that follows from them. */
function withRefunds(order: Order, refunds: Refund[]): Change {
  const [own, total] = [refunds.filter(isOfTheTotal), totalOfOrder(order)];
  const change = { refunds: JSON.stringify(refunds) };
  const isAllBack = sumOf(own, 'made') >= total;
  if (order.state === 'paid') {
    const isWhole = total > 0n && sumOf(own, 'units') >= total;
    return isWhole ? { ...change, state: isAllBack ? 'refunded' : 'refund_due', reason: WHOLLY_REFUNDED } : change;
  }
  if (order.state === 'refunded') return isAllBack ? change : { ...change, state: 'refund_due' };
  return owesRefund(order) && isAllBack ? { ...change, state: 'refunded' } : change;
}

/** Only Flashgate's own checkout has money to move. Anyone else reports a refund that they have made. */
function newRefund(order: Order, units: number, reason: RefundReason, { actor, now }: Asker): Refund {
  return { units, made: order.settledBy === 'checkout' ? 0 : units, reason, by: actor, at: now };
}

function whyItEnded({ reason }: Order): RefundReason {
  if (reason === 'wrong_amount') return reason;
  return reason?.startsWith('cancelled_by_') ? 'cancelled' : 'too_late';
}

/** Adds a refund of all that is left, to an order that has ended. */
export function refundTheRest(order: Order, asker: Asker): Change {
  const left = leftOf(order);
  return withRefunds(order, [
    ...refundsOf(order),
    ...(left > 0 ? [newRefund(order, left, whyItEnded(order), asker)] : []),
  ]);
}

export const isAllRefunded = (order: Order) => ownOf(order).length > 0 && leftOf(order) === 0;

export function reportRefunded(order: Order, asker: Asker): Change | Refusal | undefined {
  if (order.settledBy === 'checkout') return IS_IN_CHECKOUT;
  if (order.state === 'refunded') return undefined;
  return owesRefund(order) ? refundTheRest(order, asker) : wrongState(order);
}

/** A shop's paid order stays paid whatever it has refunded. The shop ends it with a cancellation. */
export function reportRefund(order: Order, request: RefundRequest, asker: Asker, decimals: number) {
  if (order.settledBy === 'checkout') return IS_IN_CHECKOUT;
  const change = askForRefund(order, request, asker, decimals);
  return change && !isRefusal(change) && order.state === 'paid' ? { refunds: change.refunds } : change;
}

export function askForRefund(
  order: Order,
  request: RefundRequest,
  asker: Asker,
  decimals: number,
): Change | Refusal | undefined {
  const { reference, restock = false } = request;
  const [lines, refunds, left] = [linesOf(order), refundsOf(order), leftOf(order)];
  const unknown = request.lines?.find(({ sku }) => !lines.some((line) => line.sku === sku));
  if (unknown) return refuse('invalid_request', `lines: the order has no "${unknown.sku}".`);
  const asked = lines.map((line) =>
    (request.lines ?? []).reduce((sum, { sku, quantity }) => sum + (sku === line.sku ? quantity : 0), 0),
  );
  const units = request.minorUnits ?? lines.reduce((sum, line, index) => sum + line.unitPrice * (asked[index] ?? 0), 0);

  const earlier = refunds.find((refund) => refund.reference === reference);
  if (earlier) {
    const hasSameLines = !request.lines || String(earlier.quantities) === String(asked);
    const isRepeat = earlier.units === units && hasSameLines && Boolean(earlier.restock) === restock;
    return isRepeat ? undefined : refuse('idempotency_conflict', 'Another refund of this order has that reference.');
  }
  if (order.state !== 'paid' && !owesRefund(order)) return wrongState(order);
  if (order.disputed) return refuse('wrong_state', 'The buyer has disputed the payment, so it cannot be refunded.');
  if (units > left)
    return refuse(
      'invalid_request',
      `amount: only ${formatMoney(left, decimals)} of the order's total is left to refund.`,
    );
  const unrefunded = lines.map(({ quantity }, line) => quantity - quantityIn(refunds, line));
  const over = asked.findIndex((quantity, line) => quantity > (unrefunded[line] as number));
  if (over >= 0)
    return refuse('invalid_request', `lines: only ${unrefunded[over]} of "${lines[over]?.sku}" are left to refund.`);
  if (restock && !request.lines && units < left)
    return refuse('invalid_request', 'restock: name the lines, or refund all that is left.');
  if (refunds.length >= MAX_REFUNDS) return refuse('too_large', `An order has at most ${MAX_REFUNDS} refunds.`);

  const refund = newRefund(order, units, order.state === 'paid' ? 'seller' : whyItEnded(order), asker);
  const quantities = request.lines ? asked : restock ? unrefunded : undefined;
  return withRefunds(order, [...refunds, { ...refund, reference, quantities, ...(restock && { restock }) }]);
}

export function refundExtra(
  order: Order,
  extra: ExtraPayment,
  units: number,
  reason: RefundReason,
  now: number,
): Change {
  const refund: Refund = { units, made: 0, reason, by: 'provider', at: now, extra };
  return { refunds: JSON.stringify([...refundsOf(order), refund]) };
}

export function followProvider(order: Order, word: ProvidersWord, now: number): Change | undefined {
  const refunds = refundsOf(order);
  for (const [index, refund] of refundsOfPayment(order, word.paymentReference, refunds).entries()) {
    refund.made = word.made[index] ?? 0;
    if (refund.extra) refund.extra.disputed = word.disputed || undefined;
  }
  if (word.surplus > 0) {
    const last = refunds.at(-1);
    // Past the ceiling, refunds on the provider's site are added together.
    const units =
      word.surplus +
      (refunds.length >= MAX_REFUNDS && last?.reason === 'at_provider' ? (refunds.pop()?.units ?? 0) : 0);
    refunds.push({ units, made: units, reason: 'at_provider', by: 'provider', at: now });
  }
  const disputed = word.paymentReference === order.paymentReference ? word.disputed || null : (order.disputed ?? null);
  const hasChanged = JSON.stringify(refunds) !== (order.refunds ?? '[]');
  if (!hasChanged && disputed === (order.disputed ?? null)) return undefined;
  return { ...(hasChanged && withRefunds(order, refunds)), disputed };
}
