import { randomUUID } from 'node:crypto';
import { buyerTagOf } from '../admission/buyer-tag.ts';
import type { Contact } from '../admission/contact.ts';
import { contactOf } from '../admission/contact.ts';
import { renewCode } from '../buyers/sql/codes.ts';
import { buyerIdOfAccount } from '../contract/buyer-ids.ts';
import type { MessageType, MessageView } from '../contract/mail.ts';
import { describeNotices, readMoments } from '../events/sql/moments.ts';
import { moveFromOutbox } from '../events/sql/move-from-outbox.ts';
import type { Bound } from '../platform/sql/queries.ts';
import type { Db, Store } from '../platform/sql/store.ts';
import { isEmpty } from '../platform/sql/store.ts';

const MOMENTS_PER_FEED = 500;
const MAX_LISTED = 100;
const MAX_PRUNED = 500;

/** A message with a lower number passes all those with a higher one. */
const URGENCY: Record<MessageType, number> = {
  sign_in: 0,
  'turn.started': 1,
  'order.held': 1,
  'order.expiring': 1,
  'order.paid': 2,
  'order.refunded': 2,
  'reminder.due': 3,
  'entry.received': 3,
  'entry.lost': 4,
};
const URGENCIES = [...new Set(Object.values(URGENCY))];

/** A message is written only when it is sent, from the facts of that moment. */
export interface MessageRow {
  id: string;
  state: MessageView['state'];
  urgency: number;
  /** This is the time of the next attempt or, once there will be none, of the last. */
  dueAt: number;
  createdAt: number;
  attempts: number;
  sale: string;
  type: MessageType;
  /** This is its notice's subject or, for a sign-in, the mailbox's hash. */
  subject: string;
  buyerTag: string;
  contact: Contact;
  result: string;
}

export type MessageAttempt = Pick<MessageRow, 'id' | 'state' | 'dueAt' | 'attempts' | 'result'>;

declare module '../platform/sql/store.ts' {
  interface Tables {
    messages: MessageRow;
  }
}

function rowOf(
  message: Pick<MessageRow, 'id' | 'sale' | 'type' | 'subject' | 'buyerTag' | 'contact'>,
  now: number,
): MessageRow {
  return {
    ...message,
    state: 'pending',
    urgency: URGENCY[message.type],
    dueAt: now,
    createdAt: now,
    attempts: 0,
    result: '',
  };
}

async function queueSignInCode(
  store: Store,
  sale: string,
  typedAddress: string,
  acceptLanguage: string,
  now: number,
): Promise<void> {
  const code = await renewCode(store, typedAddress, now);
  if (!code) return;
  const { mailboxHash, address } = code;
  const to = { buyerTag: buyerTagOf(buyerIdOfAccount(address)), contact: contactOf(address, acceptLanguage) };
  const row = rowOf({ id: `code_${randomUUID()}`, sale, type: 'sign_in', subject: mailboxHash, ...to }, now);
  await store.db.insertInto('messages').values(row).execute();
}

/** Turns some of the outbox into messages. Returns true if there may be more. */
async function feedMessages(store: Store, now: number): Promise<boolean> {
  const { keys, moments } = await readMoments(store, 'mail', MOMENTS_PER_FEED);
  const rows = moments.flatMap(({ id, event: { type, data }, subject, contact }) =>
    contact && type in URGENCY
      ? rowOf(
          { id, sale: data.sale, type: type as MessageType, subject, buyerTag: buyerTagOf(data.buyer), contact },
          now,
        )
      : [],
  );
  await moveFromOutbox(store, 'mail', keys, 'messages', rows);
  return keys.length > 0;
}

/** Takes the most urgent messages that are due, all of one urgency. Nobody else is given them before `claimUntil`. */
async function claimMessages(
  { db, dialect }: Store,
  now: number,
  limit: number,
  claimUntil: number,
): Promise<MessageRow[]> {
  const pendingIn = (from: Db) => from.selectFrom('messages').selectAll().where('state', '=', 'pending');
  if (await isEmpty(pendingIn(db))) return [];
  return dialect.write(async (trx) => {
    for (const urgency of URGENCIES) {
      const due = pendingIn(trx).where('urgency', '=', urgency).where('dueAt', '<=', now).orderBy('dueAt').limit(limit);
      const rows = await dialect.forUpdate(due).execute();
      if (rows.length === 0) continue;
      await trx
        .updateTable('messages')
        .set({ dueAt: claimUntil })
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

function recordHandovers({ dialect }: Store, attempts: MessageAttempt[]): Promise<void> {
  return dialect.write(async (trx) => {
    for (const { id, ...fields } of attempts)
      await trx.updateTable('messages').set(fields).where('id', '=', id).execute();
  });
}

/** Lists the latest of each urgency, which the index has in order, and keeps the latest of those. */
async function listMessages({ db }: Store, state: MessageRow['state']): Promise<MessageRow[]> {
  const rows: MessageRow[] = [];
  for (const urgency of URGENCIES) {
    const query = db.selectFrom('messages').selectAll().where('state', '=', state).where('urgency', '=', urgency);
    rows.push(
      ...(await query
        .orderBy('dueAt', state === 'pending' ? 'asc' : 'desc')
        .limit(MAX_LISTED)
        .execute()),
    );
  }
  return (state === 'pending' ? rows : rows.sort((a, b) => b.dueAt - a.dueAt)).slice(0, MAX_LISTED);
}

async function resendFailed({ db }: Store, now: number): Promise<number> {
  const again = db
    .updateTable('messages')
    .set({ state: 'pending', dueAt: now, createdAt: now, attempts: 0, result: '' });
  return Number((await again.where('state', '=', 'failed').executeTakeFirst()).numUpdatedRows);
}

/** Says whether the mail server is failing the messages that are next in the queue. */
export async function isMailStuck(store: Store): Promise<boolean> {
  return (await listMessages(store, 'pending')).some(({ result, attempts }) => result !== '' && attempts === 0);
}

/** Returns true if there may be more to delete. */
async function pruneMessages({ db }: Store, before: number): Promise<boolean> {
  const old = db
    .selectFrom('messages')
    .select('id')
    .where('state', 'in', ['sent', 'dropped', 'failed'])
    .where('dueAt', '<', before);
  const ids = (await old.limit(MAX_PRUNED).execute()).map(({ id }) => id);
  if (ids.length > 0) await db.deleteFrom('messages').where('id', 'in', ids).execute();
  return ids.length === MAX_PRUNED;
}

export const MESSAGE_QUERIES = {
  queueSignInCode,
  feedMessages,
  claimMessages,
  recordHandovers,
  describeNotices,
  listMessages,
  resendFailed,
  pruneMessages,
};
export type MessageQueries = Bound<typeof MESSAGE_QUERIES>;
