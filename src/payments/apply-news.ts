// Reports repeat and overtake each other, so a payment and each of its reversals only ever move forward.

import { formatMoney, isSameAmount } from '../contract/money.ts';
import { leftOf } from '../orders/refunding.ts';
import { decimalsOf, type Payment, type Reversal, referenceOf, unitsOf } from './payment.ts';
import type { News, Report, ReversalReport } from './provider.ts';
import type { OrderPayments } from './sql/order-payments.ts';

const PAYMENT_STATES: Payment['state'][] = ['open', 'pending', 'closed', 'paid'];
const REVERSAL_STATES: Reversal['state'][] = ['sent', 'pending', 'succeeded', 'failed'];
const MAX_REVERSALS = 300;

export function applyNews(book: OrderPayments, payment: Payment, news: News): void {
  book.answered.add(payment);
  if (news.isCancelled && payment.state === 'open') cancelUnpaid(book, payment);
  if (news.report) applyReport(book, payment, news.report);
  if (payment.state !== 'paid') return;
  for (const report of news.reversals ?? []) applyReversal(book, payment, report);
  if (news.doubt) payment.doubt = news.doubt;
  const refundedInAll = Math.min(unitsOf(payment), unitsOf(payment, news.refundedInAll ?? '0'));
  payment.refundedInAll = Math.max(payment.refundedInAll, refundedInAll);
  book.recordUnlistedRefund(payment);
  if (news.isCancelled) refundCancelled(book, payment);
}

/** Flashgate cancels the shop's order itself only once the hold has ended, so before that it was someone there. */
function cancelUnpaid(book: OrderPayments, { expiresAt }: Payment): void {
  if (book.order.state === 'held' && book.now < expiresAt) book.settle({ kind: 'cancel' });
}

/** The shop has put the units back on its own shelf, so they do not go on sale here. */
function refundCancelled(book: OrderPayments, payment: Payment): void {
  const minorUnits = leftOf(book.order);
  if (book.order.state === 'paid' && book.order.paymentReference === referenceOf(payment))
    book.settle({ kind: 'ask_for_refund', reference: 'cancelled in the shop', minorUnits });
}

function applyReport(book: OrderPayments, payment: Payment, report: Report): void {
  if (PAYMENT_STATES.indexOf(report.state) <= PAYMENT_STATES.indexOf(payment.state)) return;
  Object.assign(payment, { state: report.state, movedAt: book.now, dueAt: null, failures: 0, fault: null });
  if (report.state !== 'paid') return;

  const { currency, chargeId } = report;
  const isRight = currency === payment.currency && isSameAmount(report.amount, payment.amount);
  const inOwnUnits = formatMoney(unitsOf(payment, report.amount), decimalsOf(payment));
  Object.assign(payment, {
    amount: isSameAmount(inOwnUnits, report.amount) ? inOwnUnits : report.amount,
    currency,
    chargeId,
  });
  // Only the first correct payment counts for the order. Any other is refunded, and leaves the order's state alone.
  const reference = referenceOf(payment);
  if (isRight) book.settle({ kind: 'pay', reference });
  if (book.order.paymentReference === reference) return;
  const extra = { reference, currency, decimals: decimalsOf(payment) };
  const reason = isRight ? 'second_payment' : 'wrong_amount';
  book.settle({ kind: 'refund_extra', extra, minorUnits: unitsOf(payment), reason });
}

function applyReversal(book: OrderPayments, payment: Payment, report: ReversalReport): void {
  const { id = null, providerId, state, fault } = report;
  const units = unitsOf(payment, report.amount);
  const all = book.reversalsOf(payment);
  const unnamed = report.kind === 'refund' ? all.filter((each) => each.providerId === null) : [];
  const known =
    all.find((each) => each.providerId === providerId) ??
    unnamed.find((each) => id && each.id === id) ??
    // Whoever says that they refunded it another way has most likely done so on the provider's site.
    unnamed.find((each) => each.kind === 'by_hand' && each.units === units && state !== 'failed');
  if (!known && all.length >= MAX_REVERSALS) return;
  const kind = report.kind === 'dispute' ? 'dispute' : id ? 'attempt' : 'foreign';
  const reversal = known ?? book.addReversal(payment, { kind, units, state: 'sent' });
  Object.assign(reversal, { id: reversal.id ?? id, providerId, units });
  if (REVERSAL_STATES.indexOf(state) > REVERSAL_STATES.indexOf(reversal.state)) {
    reversal.state = state;
    payment.movedAt = book.now;
    if (state === 'failed' && report.kind === 'refund') payment.fault = fault ?? 'A refund has failed.';
  }
  if (fault && reversal.state === 'pending') payment.fault = fault;
}
