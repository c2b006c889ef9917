import { eventOf, type OrderEvent } from '../sale/events.ts';
import type { Order, Progress } from '../sale/order.ts';
import type { Sale, Terms } from '../sale/sale.ts';
import { type Db, isEmpty, type Store } from './store.ts';
import { type Consumer, ORDER_COLUMNS, type SaleRow } from './tables.ts';

/** The rest of an order never changes, so it is read from the order's own row. */
export type OrderChange = [seq: number, isEvent: boolean, progress: Progress];

export interface OutboxKey {
  saleKey: number;
  revision: number;
}

/** One transaction's changes, with each order as it was just then. */
export interface OutboxEntry extends OutboxKey {
  at: number;
  sale: Pick<Sale, 'id' | 'currency' | 'decimals'>;
  changes: { seq: number; isEvent: boolean; order: Order }[];
}

const DISCARDS_PER_CALL = 500;
const UNSET = { paidAt: null, checkoutReference: null, paymentReference: null, reason: null };

/** Says for whom this process writes outbox rows. It is called once, before the first sale is changed. */
export async function writeOutboxFor(store: Store, consumers: Consumer[]): Promise<void> {
  store.consumers = consumers;
}

export async function appendOutbox(
  trx: Db,
  consumers: Consumer[],
  { saleKey, revision }: SaleRow,
  at: number,
  orderChanges: OrderChange[],
): Promise<void> {
  if (consumers.length === 0) return;
  const changes = JSON.stringify(orderChanges);
  const events = orderChanges.filter(([, isEvent]) => isEvent).length;
  const rows = consumers.map((consumer) => ({ consumer, saleKey, revision, at, events, changes }));
  await trx.insertInto('outbox').values(rows).execute();
}

/** Entries that this consumer has not finished, until they hold about `maxChanges`. No cursor: it would skip late commits. */
export async function readOutbox(
  { db, dialect }: Store,
  consumer: Consumer,
  maxChanges: number,
  ofSale?: number,
): Promise<OutboxEntry[]> {
  if (await isEmpty(db.selectFrom('outbox').select('revision').where('consumer', '=', consumer))) return [];
  return dialect.snapshot(async (trx) => {
    const query = trx.selectFrom('outbox').selectAll().where('consumer', '=', consumer).limit(32);
    const rows = await (ofSale === undefined
      ? query
      : query.where('saleKey', '=', ofSale).orderBy('revision')
    ).execute();
    const entries: OutboxEntry[] = [];
    let room = maxChanges;
    for (const { saleKey, revision, at, changes: text } of rows) {
      if (room <= 0) break;
      const changes: OrderChange[] = JSON.parse(text);
      room -= changes.length;
      entries.push({ saleKey, revision, at, ...(await describe(trx, saleKey, changes)) });
    }
    return entries;
  });
}

async function describe(db: Db, saleKey: number, changes: OrderChange[]) {
  const query = db.selectFrom('sales').select(['id', 'terms']).where('saleKey', '=', saleKey);
  const { id, terms } = await query.executeTakeFirstOrThrow();
  const { currency, decimals }: Terms = JSON.parse(terms);
  const seqs = changes.map(([seq]) => seq);
  const rows = seqs.length
    ? await db
        .selectFrom('orders')
        .select(ORDER_COLUMNS)
        .where('saleKey', '=', saleKey)
        .where('seq', 'in', seqs)
        .execute()
    : [];
  const bySeq = new Map(rows.map((row) => [row.seq, row]));
  return {
    sale: { id, currency, decimals },
    changes: changes.flatMap(([seq, isEvent, progress]) => {
      const row = bySeq.get(seq);
      return row ? [{ seq, isEvent, order: { ...row, ...UNSET, ...progress } }] : [];
    }),
  };
}

export async function finishOutbox({ db }: Pick<Store, 'db'>, consumer: Consumer, keys: OutboxKey[]): Promise<void> {
  for (const saleKey of new Set(keys.map((key) => key.saleKey))) {
    const revisions = keys.filter((key) => key.saleKey === saleKey).map((key) => key.revision);
    const query = db.deleteFrom('outbox').where('consumer', '=', consumer).where('saleKey', '=', saleKey);
    await query.where('revision', 'in', revisions).execute();
  }
}

/** Deletes entries from before a time, for a consumer that no node sends to. Returns true if there may be more. */
export async function discardOutbox(store: Store, consumer: Consumer, before: number): Promise<boolean> {
  const query = store.db.selectFrom('outbox').select(['saleKey', 'revision']).where('consumer', '=', consumer);
  const keys = await query.where('at', '<', before).limit(DISCARDS_PER_CALL).execute();
  await finishOutbox(store, consumer, keys);
  return keys.length === DISCARDS_PER_CALL;
}

export function eventsIn(entries: OutboxEntry[]): OrderEvent[] {
  return entries.flatMap(({ sale, at, changes }) =>
    changes.filter(({ isEvent }) => isEvent).map(({ order }) => eventOf(sale, order, at)),
  );
}
