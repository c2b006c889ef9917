import type { Alert } from '../../contract/admin-views.ts';
import type { PaymentView, UnexplainedPayment } from '../../contract/payments.ts';
import { formatTime } from '../../contract/time.ts';
import { orderIdOf } from '../../orders/order-id.ts';
import { refundsOfPayment } from '../../orders/refunding.ts';
import { selectOrdersOfBuyers } from '../../orders/sql/read-orders.ts';
import type { Db, Dialect, Store } from '../../platform/sql/store.ts';
import { saleKeyOf } from '../../sales/sale-key.ts';
import { selectSaleIds } from '../../sales/sql/sale-row.ts';
import { type Balance, balanceOf } from '../balance.ts';
import { amountOf, type Payment, referenceOf } from '../payment.ts';
import { paymentKey, selectReversals } from './order-payments.ts';

const MAX_LISTED = 100;
const OVERDUE_MS = 120_000;

/** Works out the balances of some of one sale's payments. */
export async function selectBalances(dialect: Dialect, db: Db, saleKey: number, payments: Payment[]) {
  const buyerTags = payments.map(({ buyerTag }) => buyerTag);
  const found = payments.length > 0 ? await selectOrdersOfBuyers(dialect, db, saleKey, buyerTags) : [];
  const orders = new Map(found.map((order) => [order.orderTag, order]));
  const reversals = await selectReversals(db, saleKey, payments);
  return payments.map((payment) => {
    const order = orders.get(payment.orderTag);
    const refunds = order ? refundsOfPayment(order, referenceOf(payment)) : [];
    const own = reversals.filter(({ paymentId }) => paymentId === payment.id);
    return { payment, order, refunds, balance: balanceOf(payment, refunds, own) };
  });
}

function stateOf(payment: Payment, { owed, disputed, refundable }: Balance): PaymentView['state'] {
  if (payment.state !== 'paid') return payment.state;
  if (disputed > 0) return 'disputed';
  return owed > 0 ? 'refunding' : refundable > 0 ? 'paid' : 'refunded';
}

/** Lists the payments that need someone, and then those that have changed last. */
export function listPayments({ dialect }: Store, saleId: string, now: number): Promise<PaymentView[]> {
  const saleKey = saleKeyOf(saleId);
  return dialect.snapshot(async (trx) => {
    const latest = trx
      .selectFrom('payments')
      .selectAll()
      .where('saleKey', '=', saleKey)
      .orderBy('movedAt', 'desc')
      .limit(MAX_LISTED);
    const rows = [...(await latest.where('troubleUntil', '>', now).execute()), ...(await latest.execute())];
    const payments = [...new Map(rows.map((payment) => [payment.id, payment])).values()];
    return (await selectBalances(dialect, trx, saleKey, payments)).map(({ payment, balance }) => ({
      id: payment.id,
      order: orderIdOf(saleId, payment),
      provider: payment.provider,
      state: stateOf(payment, balance),
      amount: payment.amount,
      currency: payment.currency,
      refunded: amountOf(payment, balance.refunded),
      owed: amountOf(payment, balance.owed),
      fault: payment.fault ?? undefined,
      doubt: payment.doubt ?? undefined,
      createdAt: formatTime(payment.createdAt),
    }));
  });
}

export function readPayment({ dialect }: Store, saleId: string, id: string): Promise<Payment | null> {
  const key = paymentKey({ saleKey: saleKeyOf(saleId), id });
  return dialect.snapshot(
    async (trx) => (await trx.selectFrom('payments').selectAll().where(key).executeTakeFirst()) ?? null,
  );
}

export function pagePaidPayments(db: Db, saleKey: number, provider: Payment['provider'], afterId: string) {
  const paid = db
    .selectFrom('payments')
    .selectAll()
    .where((is) => is.and({ saleKey, provider, state: 'paid' }));
  return paid.where('id', '>', afterId).orderBy('id').limit(500).execute();
}

export const selectUnexplained = (db: Db) =>
  db.selectFrom('unexplained_payments').selectAll().where('dismissedAt', 'is', null);

export async function listUnexplained({ db }: Store): Promise<UnexplainedPayment[]> {
  const rows = await selectUnexplained(db)
    .orderBy('createdAt')
    .limit(10 * MAX_LISTED)
    .execute();
  const saleIds = await selectSaleIds(db, [...new Set(rows.map(({ saleKey }) => saleKey))]);
  return rows.map(({ saleKey, dismissedAt: _dismissedAt, createdAt, ...row }) => ({
    ...row,
    sale: saleIds.get(saleKey),
    createdAt: formatTime(createdAt),
  }));
}

/** Gives one alert for each sale whose payments need someone, with the first cause. */
export async function paymentAlerts(store: Store, now: number): Promise<Alert[]> {
  const some = store.db
    .selectFrom('payments')
    .selectAll()
    .limit(10 * MAX_LISTED);
  const causes = new Map<number, string>();
  for (const time of ['closeAt', 'refundAt'] as const) {
    for (const { saleKey, provider } of await some.where(time, '<', now - OVERDUE_MS).execute())
      causes.set(saleKey, `Calls to ${provider} have waited two minutes. It takes no more, or no worker has its keys.`);
  }
  for (const { saleKey, provider, doubt, fault } of await some.where('troubleUntil', '>', now).execute())
    causes.set(saleKey, `${provider}: ${doubt ?? fault ?? 'A buyer has disputed a payment. Answer it there.'}`);
  const saleIds = await selectSaleIds(store.db, [...causes.keys()]);
  const unexplained = new Set((await listUnexplained(store)).map(({ sale = '' }) => sale));
  return [
    ...[...causes].map(
      ([saleKey, detail]): Alert => ({ kind: 'payments', subject: saleIds.get(saleKey) ?? '', detail }),
    ),
    ...[...unexplained].map(
      (subject): Alert => ({
        kind: 'unexplained',
        subject,
        detail: 'A provider has taken money that matches no payment.',
      }),
    ),
  ];
}
