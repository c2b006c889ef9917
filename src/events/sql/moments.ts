import type { Contact } from '../../admission/contact.ts';
import type { BuyerEvent, EventType, OrderEvent } from '../../contract/events.ts';
import { formatTime } from '../../contract/time.ts';
import { isWaiting, parseChoice } from '../../line/entry.ts';
import { turnEndOf } from '../../line/place-view.ts';
import { selectByNumber } from '../../line/sql/read-line.ts';
import { viewOrder } from '../../orders/order.ts';
import { selectOrdersBySeq } from '../../orders/sql/read-orders.ts';
import { readOutbox } from '../../orders/sql/read-outbox.ts';
import type { Db, Store, Tables } from '../../platform/sql/store.ts';
import type { Consumer, Notice, OutboxKey } from '../../sales/sql/outbox.ts';
import { FIRST_NOTICE } from '../../sales/sql/outbox.ts';
import { selectSale, selectSaleRow } from '../../sales/sql/read-sales.ts';

/** A moment is an event, with what is needed to tell its buyer of it. */
export interface Moment {
  /** It is the same however often and wherever the event is sent. */
  id: string;
  event: OrderEvent | BuyerEvent;
  subject: Notice[1];
  contact: Contact | null;
}

/** Says what a notice is about, as things stand now. */
export interface Described {
  data: Moment['event']['data'];
  contact: Contact | null;
  isStillTrue: boolean;
}

/** Reads unfinished entries of the outbox as moments. Finish them by their keys. */
export async function readMoments(
  store: Store,
  consumer: Consumer,
  most: number,
  ofSale?: number,
): Promise<{ keys: OutboxKey[]; moments: Moment[] }> {
  const entries = await readOutbox(store, consumer, most, ofSale);
  const moments: Moment[] = [];
  for (const { saleKey, revision, at, sale, changes, notices } of entries) {
    const timestamp = formatTime(at);
    for (const { seq, order } of changes.filter(({ isEvent }) => isEvent)) {
      const event = { type: `order.${order.state}` as OrderEvent['type'], timestamp, data: viewOrder(sale, order) };
      // The order's tag is unique across sales.
      moments.push({
        id: `evt_${order.orderTag}_${order.version}`,
        event,
        subject: String(seq),
        contact: order.contact,
      });
    }
    for (const [index, described] of (await describeNotices(store, sale.id, notices, at)).entries()) {
      const [type, subject] = notices[index] as Notice;
      if (!described) continue;
      const event = { type, timestamp, data: described.data } as Moment['event'];
      moments.push({
        id: `evt_${saleKey.toString(36)}_n${revision - FIRST_NOTICE + index}`,
        event,
        subject,
        contact: described.contact,
      });
    }
  }
  return { keys: entries.map(({ saleKey, revision }) => ({ saleKey, revision })), moments };
}

/** Gives null for a notice whose subject is gone, such as a reminder that was stopped. */
export async function describeNotices(
  { dialect }: Store,
  saleId: string,
  notices: Notice[],
  now: number,
): Promise<(Described | null)[]> {
  if (notices.length === 0) return [];
  const subjectsOf = (types: RegExp) => notices.filter(([type]) => types.test(type)).map(([, subject]) => subject);
  return dialect.snapshot(async (trx) => {
    const row = await selectSaleRow(trx, saleId);
    if (!row) return notices.map(() => null);
    const sale = await selectSale(trx, row);
    const orders = await selectOrdersBySeq(trx, row.saleKey, subjectsOf(/^order/).map(Number));
    const entries = await selectByNumber(trx, row.saleKey, subjectsOf(/^(entry|turn)/).map(Number));
    const reminders = await selectReminders(trx, row.saleKey, subjectsOf(/^reminder/));
    const about = (buyer: string) => ({ sale: sale.id, buyer, opensAt: formatTime(sale.opensAt) });

    return notices.map(([type, subject]): Described | null => {
      if (type.startsWith('order')) {
        const order = orders.get(Number(subject));
        if (!order) return null;
        const isHeld = order.state === 'held' && now < (order.expiresAt ?? 0);
        const isStillTrue =
          type === 'order.held' || type === 'order.expiring' ? isHeld : type === `order.${order.state}`;
        return { data: viewOrder(sale, order), contact: order.contact, isStillTrue };
      }
      if (type === 'reminder.due') {
        const reminder = reminders.find(({ buyerTag }) => buyerTag === subject);
        const isStillTrue = reminder?.sentFor === sale.opensAt && now < sale.closesAt && !sale.draft;
        return reminder ? { data: about(reminder.buyer), contact: reminder.contact, isStillTrue } : null;
      }
      const entry = entries.find((each) => each.entry === Number(subject));
      if (!entry?.buyer) return null;
      const endsAt = turnEndOf(sale, { entry, head: JSON.parse(row.line ?? '') }, now);
      const lines = parseChoice(entry.choice).map(({ item, quantity }) => ({
        sku: sale.items[item]?.sku ?? '',
        quantity,
      }));
      const truths: Partial<Record<EventType, boolean>> = {
        'entry.received': isWaiting(entry) && (now < sale.opensAt || entry.latePlace !== null),
        'turn.started': now < (endsAt ?? 0),
        'entry.lost': entry.state !== 'done' && entry.state !== 'left',
      };
      const data = { ...about(entry.buyer), lines, turnEndsAt: endsAt ? formatTime(endsAt) : undefined };
      return { data, contact: entry.contact, isStillTrue: truths[type] ?? false };
    });
  });
}

async function selectReminders(db: Db, saleKey: number, buyerTags: string[]): Promise<Tables['reminders'][]> {
  if (buyerTags.length === 0) return [];
  return db
    .selectFrom('reminders')
    .selectAll()
    .where('saleKey', '=', saleKey)
    .where('buyerTag', 'in', buyerTags)
    .execute();
}
