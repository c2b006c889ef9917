import type { OrderState } from '../../contract/order-states.ts';
import { pageOrders } from '../../orders/sql/read-orders.ts';
import type { StoredOrder } from '../../orders/tables.ts';
import type { Db, Store } from '../../platform/sql/store.ts';
import { insertUnlessTaken, isEmpty } from '../../platform/sql/store.ts';
import { saleKeyOf } from '../../sales/sale-key.ts';
import type { Counts } from '../sale-traffic.ts';

const ORDERS_PER_PAGE = 1000;

declare module '../../platform/sql/store.ts' {
  interface Tables {
    /** Holds the JSON of a sale's Counts, over all nodes and all their restarts. */
    refusal_counts: { saleKey: number; counts: string };
  }
}

const countsRow = (db: Db, saleId: string) =>
  db.selectFrom('refusal_counts').select('counts').where('saleKey', '=', saleKeyOf(saleId));

export async function addRefusalCounts({ db, dialect }: Store, saleId: string, added: Counts): Promise<void> {
  const saleKey = saleKeyOf(saleId);
  if (await isEmpty(countsRow(db, saleId))) {
    await insertUnlessTaken(dialect, db.insertInto('refusal_counts').values({ saleKey, counts: '{}' }));
  }
  await dialect.write(async (trx) => {
    const counts: Counts = JSON.parse(
      (await dialect.forUpdate(countsRow(trx, saleId)).executeTakeFirstOrThrow()).counts,
    );
    for (const [name, count] of Object.entries(added)) counts[name] = (counts[name] ?? 0) + count;
    await trx
      .updateTable('refusal_counts')
      .set({ counts: JSON.stringify(counts) })
      .where('saleKey', '=', saleKey)
      .execute();
  });
}

export function readRefusalCounts({ dialect }: Store, saleId: string): Promise<Counts> {
  return dialect.snapshot(async (trx) => JSON.parse((await countsRow(trx, saleId).executeTakeFirst())?.counts ?? '{}'));
}

/** Counts a line's entries by their state and their choice. */
export async function countEntries({ db }: Store, saleId: string) {
  const groups = await db
    .selectFrom('entries')
    .select(({ fn }) => ['state', 'choice', fn.countAll().as('entries')])
    .where('saleKey', '=', saleKeyOf(saleId))
    .groupBy(['state', 'choice'])
    .execute();
  return groups.map(({ state, choice, entries }) => ({ state, choice, entries: Number(entries) }));
}

export interface OrderHistory {
  order: StoredOrder;
  /** These are the states that the order took after its first, with their times. */
  changes: { state: OrderState; at: number }[];
}

export function pageOrderHistories(store: Store, saleId: string, after: number): Promise<OrderHistory[]> {
  return store.dialect.snapshot(async (trx) => {
    const orders = await pageOrders({ ...store, db: trx }, saleId, after, ORDERS_PER_PAGE);
    const changes = await trx
      .selectFrom('order_changes')
      .select(['seq', 'state', 'at'])
      .where('saleKey', '=', saleKeyOf(saleId))
      .where('seq', '>', after)
      .where('seq', '<=', orders.at(-1)?.seq ?? after)
      .orderBy('seq')
      .orderBy('version')
      .execute();
    const histories = new Map(orders.map((order): [number, OrderHistory] => [order.seq, { order, changes: [] }]));
    for (const { seq, state, at } of changes) histories.get(seq)?.changes.push({ state, at });
    return [...histories.values()];
  });
}
