import type { NoticeType } from '../../contract/messages.ts';
import { type Db, isEmpty, type Store } from '../../platform/sql/store.ts';
import type { SaleRow } from '../tables.ts';

/** These read the outbox. Each has its own rows, so none waits for another. */
export type Consumer = 'gate' | 'payments' | EventReceiver;
export const EVENT_RECEIVERS = ['webhook', 'broker', 'mail', 'text'] as const;
export type EventReceiver = (typeof EVENT_RECEIVERS)[number];

export interface OutboxKey {
  saleKey: number;
  revision: number;
}

declare module '../../platform/sql/store.ts' {
  interface Tables {
    outbox: OutboxKey & { consumer: Consumer; at: number; events: number; changes: string; notices?: string | null };
  }
}

const DISCARDS_PER_CALL = 500;
const ROWS_PER_READ = 32;

/** Says for whom this process writes outbox rows. It is called once, before the first sale is changed. */
export async function writeOutboxFor(store: Store, consumers: Consumer[]): Promise<void> {
  store.consumers = consumers;
}

export async function appendOutbox(
  trx: Db,
  consumers: string[],
  { saleKey, revision }: SaleRow,
  at: number,
  orderChanges: [seq: number, isEvent: boolean, progress: object][],
): Promise<void> {
  if (consumers.length === 0) return;
  const changes = JSON.stringify(orderChanges);
  const events = orderChanges.filter(([, isEvent]) => isEvent).length;
  const rows = consumers.map((consumer) => ({
    consumer: consumer as Consumer,
    saleKey,
    revision,
    at,
    events,
    changes,
  }));
  await trx.insertInto('outbox').values(rows).execute();
}

/**
 * A notice is a moment that a buyer should hear of. It holds no personal data, and only names its subject: an order's
 * `seq`, an entry's number, or the buyer's tag in a reminder.
 */
export type Notice = [type: NoticeType, subject: string];

/** The rows of notices are numbered from here, so that a flood of them is read after every change to an order. */
export const FIRST_NOTICE = 2 ** 48;

/** The sale must be locked. */
export async function appendNotices(
  { consumers }: Store,
  trx: Db,
  sale: SaleRow,
  at: number,
  notices: Notice[],
): Promise<void> {
  const receivers = EVENT_RECEIVERS.filter((receiver) => consumers.includes(receiver));
  if (notices.length === 0 || receivers.length === 0 || sale.terms.rehearsal) return;
  const { saleKey, noticeCount } = sale;
  const row = {
    saleKey,
    revision: FIRST_NOTICE + noticeCount,
    at,
    events: notices.length,
    changes: '[]',
    notices: JSON.stringify(notices),
  };
  sale.noticeCount += notices.length;
  await trx
    .insertInto('outbox')
    .values(receivers.map((consumer) => ({ consumer, ...row })))
    .execute();
  await trx.updateTable('sales').set({ noticeCount: sale.noticeCount }).where('saleKey', '=', saleKey).execute();
}

const rowsFor = (db: Db, consumer: Consumer) => db.selectFrom('outbox').where('consumer', '=', consumer);

export const isOutboxEmpty = (db: Db, consumer: Consumer) => isEmpty(rowsFor(db, consumer).select('revision'));

/** Gives a consumer's first unfinished rows. There is no cursor, because one would skip late commits. */
export async function selectOutbox<Change>(db: Db, consumer: Consumer, ofSale?: number) {
  const query = rowsFor(db, consumer).selectAll().orderBy('saleKey').orderBy('revision').limit(ROWS_PER_READ);
  const rows = await (ofSale === undefined ? query : query.where('saleKey', '=', ofSale)).execute();
  return rows.map(({ saleKey, revision, at, changes, notices }) => ({
    saleKey,
    revision,
    at,
    changes: JSON.parse(changes) as Change[],
    notices: JSON.parse(notices ?? '[]') as Notice[],
  }));
}

export async function selectSalesInOutbox(db: Db, consumer: Consumer, limit: number): Promise<number[]> {
  return (await rowsFor(db, consumer).select('saleKey').distinct().limit(limit).execute()).map(
    ({ saleKey }) => saleKey,
  );
}

/** Counts the events that wait for a consumer, and says since when. */
export function selectOutboxBacklog(db: Db, consumer: Consumer) {
  return rowsFor(db, consumer)
    .select(({ fn }) => [fn.sum('events').as('waiting'), fn.min('at').as('since')])
    .execute();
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
