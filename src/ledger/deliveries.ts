import { eventIdOf } from '../sale/events.ts';
import { eventsIn, finishOutbox, readOutbox } from './outbox.ts';
import { isEmpty, type Store } from './store.ts';
import type { DeliveryRow } from './tables.ts';

export type Attempted = Omit<DeliveryRow, 'body' | 'firstAt'>;

const EVENTS_PER_FEED = 200;
const MAX_LISTED = 100;
const MAX_PRUNED = 500;
const UNSENT = ['retrying', 'pending'] as const;

/** Turns some of the outbox into deliveries. Events wait in the outbox, many to a row, until there is room to send them. */
export async function feedDeliveries(store: Store, now: number): Promise<number> {
  const entries = await readOutbox(store, 'webhook', EVENTS_PER_FEED);
  if (entries.length === 0) return 0;
  const rows = eventsIn(entries).map(
    (event): DeliveryRow => ({
      id: eventIdOf(event),
      state: 'pending',
      dueAt: now,
      attempts: 0,
      firstAt: now,
      result: '',
      body: JSON.stringify(event),
    }),
  );
  // Two commits, because behind a sharding proxy the tables are in different databases. A repeat adds nothing.
  await store.dialect.write(async (trx) => {
    const ids = rows.map(({ id }) => id);
    const known =
      ids.length > 0 ? await trx.selectFrom('deliveries').select('id').where('id', 'in', ids).execute() : [];
    const fresh = rows.filter((row) => !known.some(({ id }) => id === row.id));
    if (fresh[0]) await store.dialect.insertRows(trx, 'deliveries', Object.keys(fresh[0]), fresh.map(Object.values));
  });
  await finishOutbox(store, 'webhook', entries);
  return entries.length;
}

/** Records attempts, and takes up to `limit` due deliveries, which nobody else is given before `claimUntil`. */
export async function turnDeliveries(
  { db, dialect }: Store,
  attempted: Attempted[],
  now: number,
  limit: number,
  claimUntil: number,
): Promise<DeliveryRow[]> {
  const unsent = db.selectFrom('deliveries').select('id').where('state', 'in', UNSENT);
  if (attempted.length === 0 && (await isEmpty(unsent.where('dueAt', '<=', now)))) return [];
  return dialect.write(async (trx) => {
    const alike = new Map<string, string[]>();
    for (const { id, ...fields } of attempted)
      alike.set(JSON.stringify(fields), [...(alike.get(JSON.stringify(fields)) ?? []), id]);
    for (const [fields, ids] of alike)
      await trx
        .updateTable('deliveries')
        .set(JSON.parse(fields) as Attempted)
        .where('id', 'in', ids)
        .execute();

    const due: DeliveryRow[] = [];
    for (const state of UNSENT) {
      const query = trx.selectFrom('deliveries').selectAll().where('state', '=', state).where('dueAt', '<=', now);
      if (due.length < limit)
        due.push(
          ...(await query
            .orderBy('dueAt')
            .limit(limit - due.length)
            .execute()),
        );
    }
    const ids = due.map(({ id }) => id);
    if (ids.length > 0) await trx.updateTable('deliveries').set({ dueAt: claimUntil }).where('id', 'in', ids).execute();
    return due;
  });
}

export function listDeliveries({ db }: Store, state: DeliveryRow['state']): Promise<DeliveryRow[]> {
  return db
    .selectFrom('deliveries')
    .selectAll()
    .where('state', '=', state)
    .orderBy('dueAt', 'desc')
    .limit(MAX_LISTED)
    .execute();
}

/** Sends again, with three new days to succeed: one delivery, or all that have failed. Gives their number. */
export async function replayDeliveries({ db }: Store, id: string | null, now: number): Promise<number> {
  const update = db.updateTable('deliveries').set({ state: 'pending', dueAt: now, firstAt: now, attempts: 0 });
  const query = id === null ? update.where('state', 'in', ['retrying', 'failed']) : update.where('id', '=', id);
  return Number((await query.executeTakeFirst()).numUpdatedRows);
}

/** True if there may be more. */
export async function pruneDeliveries({ db }: Store, before: number): Promise<boolean> {
  const query = db.selectFrom('deliveries').select('id').where('state', '=', 'delivered').where('dueAt', '<', before);
  const ids = (await query.limit(MAX_PRUNED).execute()).map(({ id }) => id);
  if (ids.length > 0) await db.deleteFrom('deliveries').where('id', 'in', ids).execute();
  return ids.length === MAX_PRUNED;
}

/** Whether one has been given up, or has failed twice. */
export async function hasFailingDeliveries({ db }: Store): Promise<boolean> {
  const query = db.selectFrom('deliveries').select('id').where('state', 'in', ['failed', 'retrying']);
  return !(await isEmpty(query.where('attempts', '>', 1)));
}
