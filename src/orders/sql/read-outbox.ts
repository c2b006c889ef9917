import { invariant } from '../../platform/errors.ts';
import type { Db, Store } from '../../platform/sql/store.ts';
import { selectItemNames } from '../../sales/sql/item-rows.ts';
import { type Consumer, isOutboxEmpty, type Notice, type OutboxKey, selectOutbox } from '../../sales/sql/outbox.ts';
import { selectSaleRowByKey } from '../../sales/sql/sale-row.ts';
import type { Order, Progress } from '../order.ts';
import { itemsOf, type SaleOfOrder } from '../order.ts';
import { selectOrdersBySeq } from './read-orders.ts';

/** The rest of an order never changes, so it is read from the order's own row. */
export type OrderChange = [seq: number, isEvent: boolean, progress: Progress];

/** Holds one transaction's changes, with each order as it was just then. */
export interface OutboxEntry extends OutboxKey {
  at: number;
  sale: SaleOfOrder & { isRaffle: boolean };
  changes: { seq: number; isEvent: boolean; order: Order }[];
  notices: Notice[];
}

const UNSET = {
  paidAt: null,
  checkoutReference: null,
  paymentReference: null,
  reason: null,
  settledBy: null,
  refunds: null,
  disputed: null,
  pendingSince: null,
  shipment: null,
};

export function progressOf(order: Order): Progress {
  const { state, version, expiresAt } = order;
  const set = (Object.keys(UNSET) as (keyof typeof UNSET)[]).filter((field) => order[field]);
  return { state, version, expiresAt, ...Object.fromEntries(set.map((field) => [field, order[field]])) };
}

/** Reads unfinished entries until they hold about `maxChanges`. */
export async function readOutbox(
  { db, dialect }: Store,
  consumer: Consumer,
  maxChanges: number,
  ofSale?: number,
): Promise<OutboxEntry[]> {
  if (await isOutboxEmpty(db, consumer)) return [];
  return dialect.snapshot(async (trx) => {
    const entries: OutboxEntry[] = [];
    let room = maxChanges;
    for (const { saleKey, revision, at, changes, notices } of await selectOutbox<OrderChange>(trx, consumer, ofSale)) {
      if (room <= 0) break;
      room -= changes.length + notices.length;
      entries.push({ saleKey, revision, at, notices, ...(await describe(trx, saleKey, changes)) });
    }
    return entries;
  });
}

async function describe(db: Db, saleKey: number, changes: OrderChange[]) {
  const sale = await selectSaleRowByKey(db, saleKey);
  invariant(sale, 'a row of the outbox has a sale');
  const {
    id,
    numberPrefix,
    terms: { currency, decimals, entry },
  } = sale;
  const bySeq = await selectOrdersBySeq(
    db,
    saleKey,
    changes.map(([seq]) => seq),
  );
  return {
    sale: {
      id,
      numberPrefix,
      currency,
      decimals,
      isRaffle: entry === 'raffle',
      items: await selectItemNames(db, saleKey, itemsOf([...bySeq.values()])),
    },
    changes: changes.flatMap(([seq, isEvent, progress]) => {
      const row = bySeq.get(seq);
      return row ? [{ seq, isEvent, order: { ...row, ...UNSET, ...progress } }] : [];
    }),
  };
}
