import type { Channel } from '../../buyers/contact.ts';
import { type Db, isEmpty, type Store } from '../../platform/sql/store.ts';
import type { MessageRow } from '../tables.ts';
import { urgenciesOf } from '../urgencies.ts';
import { deleteMessages } from './personal-data.ts';

const MAX_LISTED = 100;
const MAX_PRUNED = 500;

export type MessageAttempt = Pick<MessageRow, 'id' | 'state' | 'dueAt' | 'attempts' | 'result'>;

export interface Claim {
  /** Messages are taken from the first of these that has any due. */
  urgencies: number[];
  limit: number;
  /** These are still being handed over, though their claims may have lapsed. */
  except: string[];
  /** Nobody else is given the messages before this time. */
  until: number;
}

const inState = (db: Db, state: MessageRow['state']) =>
  db.selectFrom('messages').selectAll().where('state', '=', state);

/** Records attempts, and takes the next messages that are due. */
export async function claimMessages(
  { db, dialect }: Store,
  attempted: MessageAttempt[],
  claim: Claim,
  now: number,
): Promise<MessageRow[]> {
  const { urgencies, limit, except, until } = claim;
  if (attempted.length === 0 && (limit === 0 || (await isEmpty(inState(db, 'pending'))))) return [];
  return dialect.write(async (trx) => {
    for (const { id, ...fields } of attempted)
      await trx.updateTable('messages').set(fields).where('id', '=', id).execute();
    for (const urgency of limit > 0 ? urgencies : []) {
      const due = inState(trx, 'pending').where('urgency', '=', urgency).where('dueAt', '<=', now).orderBy('dueAt');
      const found = await dialect.forUpdate(due.limit(limit + except.length)).execute();
      const rows = found.filter(({ id }) => !except.includes(id)).slice(0, limit);
      if (rows.length === 0) continue;
      await trx
        .updateTable('messages')
        .set({ dueAt: until })
        .where(
          'id',
          'in',
          rows.map(({ id }) => id),
        )
        .execute();
      return rows;
    }
    return [];
  });
}

/** Gives the first pending message of each urgency. */
export async function readHeads({ db }: Store, channel: Channel): Promise<MessageRow[]> {
  const heads: MessageRow[] = [];
  for (const urgency of (await isEmpty(inState(db, 'pending'))) ? [] : urgenciesOf(channel))
    heads.push(...(await inState(db, 'pending').where('urgency', '=', urgency).orderBy('dueAt').limit(1).execute()));
  return heads;
}

/** Lists the latest of each urgency, which the index has in order, and keeps the latest of those. */
export async function listMessages({ db }: Store, state: MessageRow['state']): Promise<MessageRow[]> {
  const rows: MessageRow[] = [];
  for (const urgency of [...urgenciesOf('mail'), ...urgenciesOf('text')]) {
    const query = inState(db, state)
      .where('urgency', '=', urgency)
      .orderBy('dueAt', state === 'pending' ? 'asc' : 'desc');
    rows.push(...(await query.limit(MAX_LISTED).execute()));
  }
  return (state === 'pending' ? rows : rows.sort((a, b) => b.dueAt - a.dueAt)).slice(0, MAX_LISTED);
}

export async function resendFailed({ db }: Store, now: number): Promise<number> {
  const again = db
    .updateTable('messages')
    .set({ state: 'pending', dueAt: now, createdAt: now, attempts: 0, result: '' });
  return Number((await again.where('state', '=', 'failed').executeTakeFirst()).numUpdatedRows);
}

/** Returns true if there may be more to delete. */
export async function pruneMessages(store: Store, before: number): Promise<boolean> {
  const old = store.db
    .selectFrom('messages')
    .select('id')
    .where('state', 'in', ['sent', 'dropped', 'failed'])
    .where('dueAt', '<', before);
  const ids = (await old.limit(MAX_PRUNED).execute()).map(({ id }) => id);
  await deleteMessages(store, ids);
  return ids.length === MAX_PRUNED;
}
