// An errand is a call to a provider that has come due. These record how each has gone.

import { type ProviderName, SHOP } from '../../contract/own-checkout.ts';
import { readOutbox } from '../../orders/sql/read-outbox.ts';
import type { Db, Store } from '../../platform/sql/store.ts';
import { finishOutbox } from '../../sales/sql/outbox.ts';
import { applyNews } from '../apply-news.ts';
import { amountOf, attemptIdOf, countAttempts, type Payment, type Reversal } from '../payment.ts';
import { MAX_ATTEMPTS, type News } from '../provider.ts';
import type { Situation } from '../schedule.ts';
import { type Outcome, type PaymentKey, selectReversals, withOrderPayments, withPayment } from './order-payments.ts';

const CHANGES_PER_TURN = 200;
/** An attempt of which its provider still knows nothing this long after it was sent has failed. */
const UNCLEAR_FOR_MS = 45_000;
const RECHECKED_AFTER_A_RESTORE_MS = 180 * 86_400_000;
/** Payments are not committed in the order of their times, and the provider's clock is not ours. */
const LOST_PAYMENTS_MARGIN_MS = 600_000;
/** A provider that has been too busy for this many attempts in a row, over two minutes, is failing. */
const MAX_BUSY_ANSWERS = 6;
const TIMES = { poll: 'dueAt', close: 'closeAt', refund: 'refundAt' } as const;

export type Errand = keyof typeof TIMES;

export interface Due {
  payment: Payment;
  reversals: Reversal[];
}

/** Lists the errands that are due, or else says when the next one is. */
export async function listDue(
  { db, dialect }: Store,
  { provider, errand, except, limit }: { provider: ProviderName; errand: Errand; except: string[]; limit: number },
  now: number,
): Promise<Due[] | number | null> {
  const time = TIMES[errand];
  const planned = (from: Db) =>
    from.selectFrom('payments').selectAll().where(time, '>', 0).where('provider', '=', provider).orderBy(time);
  const nextAt = (await planned(db).limit(1).executeTakeFirst())?.[time] ?? null;
  if (nextAt === null || nextAt > now) return nextAt;
  return dialect.snapshot(async (trx) => {
    const due = planned(trx)
      .where(time, '<=', now)
      .$if(except.length > 0, (query) => query.where('id', 'not in', except));
    const listed: Due[] = [];
    for (const payment of await due.limit(limit).execute())
      listed.push({ payment, reversals: await selectReversals(trx, payment.saleKey, [payment]) });
    return listed;
  });
}

/** `askedAt` is when the call began. A call that has failed has a fault, and any other has news. */
export type Answer = { errand: Errand; askedAt: number } & ({ news: News } | { fault: string });

export function recordAnswer(store: Store, key: PaymentKey, answer: Answer, situation: Situation) {
  return withPayment(store, key, situation, (payment, book) => {
    payment[TIMES[answer.errand]] = null;
    if (answer.errand === 'close') payment.closingSince ??= answer.askedAt;
    if ('news' in answer) applyNews(book, payment, answer.news);
    else Object.assign(payment, { fault: answer.fault, failures: payment.failures + 1 });
  });
}

/**
 * Takes in the provider's list of a payment's refunds, and stores the next attempt if one is to be sent now. Nothing is
 * sent without that list, so neither a lost answer nor a restore can lead to a second refund.
 */
export function beginAttempt(
  store: Store,
  key: PaymentKey,
  { news, askedAt }: { news: News; askedAt: number },
  situation: Situation,
): Promise<Outcome<{ id: string; amount: string; sentAt: number } | null>> {
  return withPayment(store, key, situation, (payment, book) => {
    const failedBefore = book.reversalsOf(payment).filter(({ state }) => state === 'failed').length;
    payment.refundAt = null;
    applyNews(book, payment, news);
    const reversals = book.reversalsOf(payment);
    const unclear = reversals.find(({ state }) => state === 'sent');
    if (unclear && askedAt - unclear.createdAt >= UNCLEAR_FOR_MS)
      book.reversals = book.reversals.filter((reversal) => reversal !== unclear);
    const { next } = book.balanceOf(payment);
    const hasJustFailed = reversals.filter(({ state }) => state === 'failed').length > failedBefore;
    if (!next || unclear || hasJustFailed || payment.doubt || countAttempts(reversals) >= MAX_ATTEMPTS) return null;
    const id = attemptIdOf(payment, countAttempts(reversals) + 1);
    book.answered.delete(payment);
    book.addReversal(payment, { kind: 'attempt', id, ...next, state: 'sent' });
    return { id, amount: amountOf(payment, next.units), sentAt: book.now };
  });
}

/** The provider has refused an attempt, and so has no record of it. */
export function dropAttempt(
  store: Store,
  key: PaymentKey,
  { sentAt, fault, isBusy }: { sentAt: number; fault: string; isBusy: boolean },
  situation: Situation,
) {
  return withPayment(store, key, situation, (payment, book) => {
    const refused = book.reversalsOf(payment).find(({ state, createdAt }) => state === 'sent' && createdAt === sentAt);
    book.reversals = book.reversals.filter((reversal) => reversal !== refused);
    payment.refundAt = null;
    payment.failures++;
    if (!isBusy || payment.failures > MAX_BUSY_ANSWERS) payment.fault = fault;
    // A shop says the same if its gateway has refused, and if that has refunded but not answered in time.
    if (!isBusy && payment.provider === SHOP)
      payment.doubt = `See at the gateway whether it has refunded. ${fault}`.slice(0, 250);
  });
}

/** Acts on what buyers, shops and operators have done to orders: a payment may have to be closed or refunded. */
export async function followOrders(store: Store, now: number): Promise<Outcome<unknown>[]> {
  const entries = await readOutbox(store, 'payments', CHANGES_PER_TURN);
  const outcomes: Outcome<unknown>[] = [];
  for (const { saleKey, changes } of entries) {
    for (const { order } of changes)
      outcomes.push(await withOrderPayments(store, { saleKey, ...order }, { now, isHeard: false }, () => null));
  }
  await finishOutbox(store, 'payments', entries);
  return outcomes;
}

/** Has the provider asked again about its recent payments. Gives the time from which payments may have been lost. */
export async function recheckAfterRestore({ db }: Store, provider: ProviderName, restoredAt: number): Promise<number> {
  const earliest = restoredAt - RECHECKED_AFTER_A_RESTORE_MS;
  await db
    .updateTable('payments')
    .set({ dueAt: restoredAt, movedAt: restoredAt })
    .where((is) => is.and({ provider, state: 'paid' }))
    .where('movedAt', '<', restoredAt)
    .where('movedAt', '>', earliest)
    .execute();
  const before = db.selectFrom('payments').select('createdAt').where('createdAt', '<', restoredAt);
  const last = await before.orderBy('createdAt', 'desc').limit(1).executeTakeFirst();
  return Math.max(earliest, (last?.createdAt ?? 0) - LOST_PAYMENTS_MARGIN_MS);
}
