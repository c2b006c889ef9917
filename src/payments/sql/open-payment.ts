import { emailIn } from '../../buyers/contact.ts';
import type { Details } from '../../contract/details.ts';
import { asksForDetails } from '../../contract/details-form.ts';
import { formatMoney } from '../../contract/money.ts';
import { SHOP } from '../../contract/own-checkout.ts';
import { isRefusal, type Refusal, refuse } from '../../contract/refusals.ts';
import { totalOfOrder } from '../../orders/money.ts';
import { type Order, wrongState } from '../../orders/order.ts';
import type { Tags } from '../../orders/order-id.ts';
import { selectDetails } from '../../orders/sql/details.ts';
import type { Store } from '../../platform/sql/store.ts';
import { saleKeyOf } from '../../sales/sale-key.ts';
import { LONGEST_PAYMENT_MS, newPayment, type Payment } from '../payment.ts';
import { deadlineOf } from '../provider.ts';
import type { Situation } from '../schedule.ts';
import { type Outcome, type PaymentKey, withOrderPayments, withPayment } from './order-payments.ts';

const MAX_PAYMENTS_PER_ORDER = 20;
/** Each start is a call to the provider, which a buyer must not be able to repeat without end. */
const MAX_STARTS = 50;
const SHORTEST_NOTICE_MS = 65_000;
const FAILED_START_ALERTS_MS = 60_000;

/** Takes the order into Flashgate's own checkout, and gives its open payment, which is new if need be. A free order has none. */
export function openPayment(
  store: Store,
  saleId: string,
  request: Tags & Pick<Payment, 'provider' | 'device' | 'startKey'>,
  situation: Situation,
): Promise<Outcome<{ payment: Payment | null; order: Order; details: Details } | Refusal>> {
  const saleKey = saleKeyOf(saleId);
  return withOrderPayments(store, { saleKey, ...request }, situation, async (book) => {
    const { order, now } = book;
    const { terms } = book.transaction;
    if (order.state !== 'held') return wrongState(order);
    const [given] = asksForDetails(terms) ? await selectDetails(book.trx, saleId, [order]) : [{}];
    if (!given) return refuse('details_required');
    const details = { email: emailIn(order.contact), ...given };
    // A provider may remember a failure, so the next try has a new id. Nobody can pay what they were never shown.
    book.payments = book.payments.filter(({ state, starts }) => state !== 'closed' || starts > 0);
    const open = book.payments.find(
      (each) =>
        each.state === 'open' &&
        each.provider === request.provider &&
        now < each.expiresAt &&
        (request.startKey === null ||
          (each.startKey === request.startKey && now + SHORTEST_NOTICE_MS < deadlineOf(each))),
    );
    if (open ? open.starts >= MAX_STARTS : book.payments.length >= MAX_PAYMENTS_PER_ORDER)
      return refuse('limit_reached', 'This order has had too many tries at paying.');
    // A small shop takes minutes over a sale's winners, and may be down for a while.
    const isKeptWaiting = request.provider === SHOP && (!open || open.starts === 0 || open.fault !== null);
    const entered = book.settle({ kind: 'enter_checkout', isKeptWaiting });
    if (isRefusal(entered)) return entered;
    const expiresAt = Math.min(order.expiresAt ?? now, now + LONGEST_PAYMENT_MS);
    if (open && isKeptWaiting) open.expiresAt = expiresAt;
    if (open) return { payment: open, order: entered, details };

    const total = totalOfOrder(order);
    if (total === 0n) {
      book.settle({ kind: 'pay', reference: 'free' });
      return { payment: null, order: entered, details };
    }
    const price = { amount: formatMoney(total, terms.decimals), currency: terms.currency };
    const payment = newPayment({ saleKey, ...request, ...price, expiresAt }, store.chance, now);
    book.payments.push(payment);
    return { payment, order: entered, details };
  });
}

/** Gives the id that was stored first, or null if the payment is no longer wanted. */
export function keepProviderId(store: Store, key: PaymentKey, providerId: string, situation: Situation) {
  return withPayment(store, key, situation, (payment) => {
    if (payment.state === 'open') payment.providerId ??= providerId;
    return payment.state === 'open' ? payment.providerId : null;
  });
}

/** The result is false if the payment is no longer wanted. Its address must then not reach the buyer. */
export function noteStarted(store: Store, key: PaymentKey, providerId: string | null, situation: Situation) {
  return withPayment(store, key, situation, (payment) => {
    if (payment.state !== 'open') return false;
    payment.providerId = providerId;
    payment.starts++;
    return true;
  });
}

export function noteFailedStart(store: Store, key: PaymentKey, fault: string, situation: Situation) {
  return withPayment(store, key, situation, (payment, { now }) => {
    if (payment.state !== 'open') return;
    Object.assign(payment, { fault, troubleUntil: payment.troubleUntil ?? now + FAILED_START_ALERTS_MS });
    if (payment.starts === 0 && !payment.providerId)
      Object.assign(payment, { state: 'closed', dueAt: null, failures: 0 });
  });
}
