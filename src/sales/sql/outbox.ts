import type { Db, Store } from '../../platform/sql/store.ts';
import type { SaleRow } from '../tables.ts';

/** These read the outbox. Each has its own rows, so none waits for another. */
export type Consumer = 'gate' | EventReceiver;
export const EVENT_RECEIVERS = ['webhook', 'broker'] as const;
export type EventReceiver = (typeof EVENT_RECEIVERS)[number];

export interface OutboxKey {
  saleKey: number;
  revision: number;
}

const DISCARDS_PER_CALL = 500;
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
