import { buyerTagOf } from '../../buyers/buyer-tag.ts';
import { type Channel, type Contact, channelOf, readContact } from '../../buyers/contact.ts';
import { buyerIdOfAccount } from '../../contract/buyer-ids.ts';
import { MESSAGES, type MessageType, TEXT_KINDS } from '../../contract/messages.ts';
import { type Moment, readMoments } from '../../events/sql/moments.ts';
import { moveFromOutbox } from '../../events/sql/move-from-outbox.ts';
import { newId } from '../../platform/chance.ts';
import type { Store, Trx } from '../../platform/sql/store.ts';
import type { MessageRow } from '../tables.ts';
import { urgencyOf } from '../urgencies.ts';
import { deleteMessages } from './personal-data.ts';

const MOMENTS_PER_FEED = 500;

function rowOf(
  message: Pick<MessageRow, 'id' | 'sale' | 'type' | 'subject' | 'buyerTag' | 'contact'>,
  now: number,
): MessageRow {
  const urgency = urgencyOf(message.type, channelOf(message.contact));
  return { ...message, state: 'pending', urgency, dueAt: now, createdAt: now, attempts: 0, result: '' };
}

export async function queueCode({ db, chance }: Store, sale: string, contact: Contact, now: number): Promise<void> {
  const buyerTag = buyerTagOf(buyerIdOfAccount(readContact(contact).to));
  const row = rowOf({ id: `code_${newId(chance)}`, sale, type: 'sign_in', subject: '', buyerTag, contact }, now);
  await db.insertInto('messages').values(row).execute();
}

/** A message is written when it is sent, so one that still waits also covers a later change of the same entry. */
async function withoutRepeats(trx: Trx, rows: MessageRow[], now: number): Promise<MessageRow[]> {
  const keyOf = ({ type, sale, subject }: MessageRow) => `${type} ${sale} ${subject}`;
  const buyerTags = rows.filter(({ type }) => MESSAGES[type].about === 'entry').map(({ buyerTag }) => buyerTag);
  if (buyerTags.length === 0) return rows;
  const ofBuyers = await trx.selectFrom('messages').selectAll().where('buyerTag', 'in', buyerTags).execute();
  const waiting = new Set(ofBuyers.filter(({ state, dueAt }) => state === 'pending' && dueAt <= now).map(keyOf));
  return rows.filter((row) => !waiting.has(keyOf(row)) && waiting.add(keyOf(row)));
}

/** Turns some of the outbox into messages. Returns true if there may be more. */
export async function feedMessages(store: Store, channel: Channel, now: number): Promise<boolean> {
  async function add(trx: Trx, moments: Moment[]): Promise<void> {
    const ids = moments.map(({ id }) => id);
    const known = new Set(
      (await trx.selectFrom('messages').select('id').where('id', 'in', ids).execute()).map(({ id }) => id),
    );
    const rows = moments.flatMap(({ id, event: { type, data }, subject, contact }) =>
      contact && !known.has(id)
        ? rowOf(
            { id, sale: data.sale, type: type as MessageType, subject, buyerTag: buyerTagOf(data.buyer), contact },
            now,
          )
        : [],
    );
    const news = await withoutRepeats(trx, rows, now);
    if (news.length > 0) await store.dialect.insertRows(trx, 'messages', news);
  }
  const read = await readMoments(store, channel, MOMENTS_PER_FEED);
  // An erased order has no contact, but may have had one when an earlier feed was cut off.
  const moments = read.moments.filter(
    ({ event, contact }) =>
      event.type in (channel === 'mail' ? MESSAGES : TEXT_KINDS) &&
      (contact ? channelOf(contact) === channel : !event.data.buyer),
  );
  await moveFromOutbox(store, { consumer: channel, add, eraseBuyers: deleteMessages }, { ...read, moments });
  return read.keys.length > 0;
}
