import type { ExpressionBuilder } from 'kysely';
import { SHOP } from '../../contract/own-checkout.ts';
import type { Refusal } from '../../contract/refusals.ts';
import type { Order } from '../../orders/order.ts';
import type { Tags } from '../../orders/order-id.ts';
import type { Actor } from '../../orders/refund.ts';
import { refundsOfPayment } from '../../orders/refunding.ts';
import { inSaleTransaction, type SaleTransaction } from '../../orders/sql/sale-transaction.ts';
import { applySettlement } from '../../orders/sql/settle.ts';
import type { Action } from '../../orders/transitions.ts';
import { invariant } from '../../platform/errors.ts';
import type { Db, Store, Tables, Trx } from '../../platform/sql/store.ts';
import { selectSaleIds } from '../../sales/sql/sale-row.ts';
import { type Balance, balanceOf } from '../balance.ts';
import { type Payment, type Reversal, referenceOf, unitsOf } from '../payment.ts';
import { isUnderWay, keepsItsHold, type Situation, schedulePaid, scheduleUnpaid } from '../schedule.ts';

export type OrderKey = Tags & { saleKey: number };
export type PaymentKey = OrderKey & { id: string };

const ACTORS: Partial<Record<Action['kind'], Actor>> = {
  enter_checkout: 'buyer',
  leave_checkout: 'clock',
  cancel: 'shop',
};

export const paymentKey =
  ({ saleKey, id }: Pick<Payment, 'saleKey' | 'id'>) =>
  (is: ExpressionBuilder<Tables, 'payments'>) =>
    is.and({ saleKey, id });

export async function selectReversals(db: Db, saleKey: number, payments: Payment[]): Promise<Reversal[]> {
  const ids = payments.filter(({ state }) => state === 'paid').map(({ id }) => id);
  const query = db.selectFrom('reversals').selectAll().where('saleKey', '=', saleKey);
  return ids.length > 0 ? query.where('paymentId', 'in', ids).orderBy('number').execute() : [];
}

/**
 * Holds one order with its payments and their reversals, under the sale's lock. Whatever is changed in it, `finish` then
 * works out what follows for the order and when each provider is next called, so no caller can forget to.
 */
export class OrderPayments {
  readonly order: Order;
  readonly transaction: SaleTransaction;
  readonly trx: Trx;
  readonly now: number;
  payments: Payment[] = [];
  reversals: Reversal[] = [];
  /** These payments' providers have just answered well. */
  readonly answered = new Set<Payment>();

  constructor(transaction: SaleTransaction, trx: Trx, order: Order, now: number) {
    this.transaction = transaction;
    this.trx = trx;
    this.order = order;
    this.now = now;
  }

  settle(action: Action): Order | Refusal {
    const { buyerTag, orderTag } = this.order;
    const actor = ACTORS[action.kind] ?? 'provider';
    return applySettlement(this.transaction, { buyerTag, orderTag, ...action, actor }, this.now);
  }

  reversalsOf({ id }: Payment): Reversal[] {
    return this.reversals.filter(({ paymentId }) => paymentId === id);
  }

  balanceOf(payment: Payment): Balance {
    return balanceOf(payment, refundsOfPayment(this.order, referenceOf(payment)), this.reversalsOf(payment));
  }

  addReversal(payment: Payment, given: Pick<Reversal, 'kind' | 'units' | 'state'> & Partial<Reversal>): Reversal {
    const number = (this.reversalsOf(payment).at(-1)?.number ?? 0) + 1;
    const unset = { id: null, refund: null, providerId: null };
    const reversal = {
      saleKey: payment.saleKey,
      paymentId: payment.id,
      number,
      ...unset,
      createdAt: this.now,
      ...given,
    };
    this.reversals.push(reversal);
    payment.movedAt = this.now;
    return reversal;
  }

  /** What the provider has refunded beyond the known reversals was refunded on its site. */
  recordUnlistedRefund(payment: Payment): void {
    const units = payment.refundedInAll - (unitsOf(payment) - this.balanceOf(payment).refundable);
    if (units > 0) this.addReversal(payment, { kind: 'foreign', units, state: 'succeeded' });
  }

  finish(situation: Situation): void {
    const { order, payments, now } = this;
    const isPending = payments.some(({ state }) => state === 'pending');
    this.settle({ kind: 'await_payment', isPending, keepsHold: payments.some(({ provider }) => provider === SHOP) });
    if (!payments.some((payment) => keepsItsHold(payment, now))) this.settle({ kind: 'leave_checkout' });
    for (const payment of payments) {
      if (payment.state === 'paid') this.#finishPaid(payment);
      else {
        if (this.answered.has(payment)) Object.assign(payment, { failures: 0, fault: null });
        scheduleUnpaid(payment, order.state === 'held', situation);
      }
    }
  }

  #finishPaid(payment: Payment): void {
    // An attempt that has just been dropped may have hidden one.
    this.recordUnlistedRefund(payment);
    const { made, surplus, disputed } = this.balanceOf(payment);
    this.settle({ kind: 'follow_provider', paymentReference: referenceOf(payment), made, surplus, disputed });
    const [balance, reversals] = [this.balanceOf(payment), this.reversalsOf(payment)];
    if (payment.provider === SHOP && balance.owed === 0) payment.doubt = null;
    // A refund's fault stands until the money has gone back, however well the provider answers meanwhile.
    if (this.answered.has(payment) && !balance.next && !reversals.some(({ state }) => state === 'sent')) {
      payment.failures = 0;
      if (!reversals.some(isUnderWay)) payment.fault = null;
    }
    schedulePaid(payment, reversals, balance, this.now);
  }
}

/** `changed` has the order if it has changed, so that the caller can announce it. */
export interface Outcome<Result> {
  result: Result;
  saleId: string;
  changed: Order[];
}

export async function withOrderPayments<Result>(
  store: Store,
  { saleKey, buyerTag, orderTag }: OrderKey,
  situation: Situation,
  work: (book: OrderPayments) => Result | Promise<Result>,
): Promise<Outcome<Result>> {
  const saleId = (await store.dialect.snapshot((trx) => selectSaleIds(trx, [saleKey]))).get(saleKey);
  invariant(saleId, 'a payment has a sale');
  return inSaleTransaction(store, saleId, situation.now, async (transaction, trx) => {
    await transaction.load([{ buyerTag, orderTag }], []);
    const order = transaction.find({ buyerTag, orderTag });
    invariant(order, 'a payment has an order');
    const { version } = order;
    const book = new OrderPayments(transaction, trx, order, situation.now);
    const ofOrder = store.dialect.selectByIndex(trx, 'payments', 'by_buyer', ['saleKey', saleKey]).selectAll();
    book.payments = await ofOrder.where((is) => is.and({ buyerTag, orderTag })).execute();
    book.reversals = await selectReversals(trx, saleKey, book.payments);
    const stored = new Map<Payment | Reversal, string>(
      [...book.payments, ...book.reversals].map((row) => [row, JSON.stringify(row)]),
    );
    const result = await work(book);
    book.finish(situation);
    await save(trx, stored, [...book.payments, ...book.reversals]);
    return { result, saleId, changed: order.version === version ? [] : [{ ...order }] };
  });
}

/** A proxy refuses an update that names the column which it shards by, so that is left out. */
async function save(trx: Trx, stored: Map<Payment | Reversal, string>, rows: (Payment | Reversal)[]): Promise<void> {
  for (const row of new Set([...stored.keys(), ...rows])) {
    const step = !rows.includes(row) ? 'delete' : !stored.has(row) ? 'insert' : 'update';
    if (step === 'update' && stored.get(row) === JSON.stringify(row)) continue;
    if ('paymentId' in row) {
      const { saleKey, paymentId, number, ...columns } = row;
      const key = (is: ExpressionBuilder<Tables, 'reversals'>) => is.and({ saleKey, paymentId, number });
      if (step === 'insert') await trx.insertInto('reversals').values(row).execute();
      if (step === 'update') await trx.updateTable('reversals').set(columns).where(key).execute();
      if (step === 'delete') await trx.deleteFrom('reversals').where(key).execute();
    } else {
      const { saleKey: _saleKey, ...columns } = row;
      if (step === 'insert') await trx.insertInto('payments').values(row).execute();
      if (step === 'update') await trx.updateTable('payments').set(columns).where(paymentKey(row)).execute();
      if (step === 'delete') await trx.deleteFrom('payments').where(paymentKey(row)).execute();
    }
  }
}

/** The work is left out if the payment is gone, as one is that failed to start once another has been tried. */
export function withPayment<Result>(
  store: Store,
  key: PaymentKey,
  situation: Situation,
  work: (payment: Payment, book: OrderPayments) => Result,
): Promise<Outcome<Result | null>> {
  return withOrderPayments(store, key, situation, (book) => {
    const payment = book.payments.find(({ id }) => id === key.id);
    return (payment && work(payment, book)) ?? null;
  });
}
