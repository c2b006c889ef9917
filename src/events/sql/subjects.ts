import type { Contact } from '../../buyers/contact.ts';
import type { BuyerEvent, OrderEvent } from '../../contract/events.ts';
import { MESSAGES, type Message, type Subjects } from '../../contract/messages.ts';
import { isPaidInShop } from '../../contract/own-checkout.ts';
import { formatTime } from '../../contract/time.ts';
import { isWaiting } from '../../line/entry.ts';
import { turnEndOf, viewChoice } from '../../line/place-view.ts';
import { selectByNumber, summaryOf } from '../../line/sql/read-line.ts';
import { viewOrder } from '../../orders/order.ts';
import { isMade, refundsOf } from '../../orders/refund.ts';
import { selectOrdersBySeq } from '../../orders/sql/read-orders.ts';
import type { Db, Store } from '../../platform/sql/store.ts';
import { selectReminders } from '../../reminders/sql/reminders.ts';
import type { Sale } from '../../sales/sale.ts';
import type { Notice } from '../../sales/sql/outbox.ts';
import { selectSale } from '../../sales/sql/read-sales.ts';
import { selectSaleRow } from '../../sales/sql/sale-row.ts';
import type { SaleRow } from '../../sales/tables.ts';

/** Says what a notice is about, as things stand now. */
export interface Described {
  data: OrderEvent['data'] | BuyerEvent['data'];
  contact: Contact | null;
  isStillTrue: boolean;
}

type Kind = Exclude<keyof Subjects, 'code'>;
type Found<About extends Kind> = Omit<Described, 'isStillTrue'> & { subject: string; facts: Subjects[About] };
type Read<About extends Kind> = (
  db: Db,
  of: { sale: Sale; row: SaleRow; now: number },
  subjects: string[],
) => Promise<Found<About>[]>;

const about = (sale: Sale, buyer: string) => ({ sale: sale.id, buyer, opensAt: formatTime(sale.opensAt) });

const READERS: { [About in Kind]: Read<About> } = {
  async order(db, { sale, row }, subjects) {
    const orders = await selectOrdersBySeq(db, row.saleKey, subjects.map(Number));
    return [...orders.values()].map((order) => ({
      subject: String(order.seq),
      data: viewOrder(sale, order),
      contact: order.contact,
      facts: {
        ...order,
        isPaymentPending: Boolean(order.pendingSince),
        isShipped: Boolean(order.shipment),
        isPaidInShop: isPaidInShop(order),
        hasMadeRefund: refundsOf(order).some(isMade),
      },
    }));
  },

  async entry(db, { sale, row, now }, subjects) {
    const head = summaryOf(row)?.head;
    return (await selectByNumber(db, row.saleKey, subjects.map(Number))).flatMap((entry) => {
      if (!entry.buyer || !head) return [];
      const turnEndsAt = turnEndOf(sale, { entry, head }, now);
      return {
        subject: String(entry.entry),
        data: {
          ...about(sale, entry.buyer),
          lines: viewChoice(sale, entry),
          turnEndsAt: turnEndsAt ? formatTime(turnEndsAt) : undefined,
        },
        contact: entry.contact,
        facts: { state: entry.state, isWaiting: isWaiting(entry), isLate: entry.latePlace !== null, turnEndsAt },
      };
    });
  },

  async reminder(db, { sale, row }, subjects) {
    const reminders = await selectReminders(db, row.saleKey, subjects);
    return reminders.map(({ buyerTag, buyer, contact, sentFor }) => ({
      subject: buyerTag,
      data: about(sale, buyer),
      contact,
      facts: { sentFor },
    }));
  },
};

/** Gives null for a notice whose subject is gone, such as a reminder that was stopped. */
export async function describeNotices(
  { dialect }: Store,
  saleId: string,
  notices: Notice[],
  now: number,
): Promise<(Described | null)[]> {
  if (notices.length === 0) return [];
  return dialect.snapshot(async (trx) => {
    const row = await selectSaleRow(trx, saleId);
    if (!row) return notices.map(() => null);
    const sale = await selectSale(trx, row);
    const found = new Map<string, Found<Kind>>();
    for (const kind of new Set(notices.map(([type]) => MESSAGES[type].about))) {
      const subjects = notices.filter(([type]) => MESSAGES[type].about === kind).map(([, subject]) => subject);
      for (const each of await READERS[kind](trx, { sale, row, now }, subjects))
        found.set(`${kind} ${each.subject}`, each);
    }
    return notices.map(([type, subject]) => {
      const message: Message<Kind> = MESSAGES[type];
      const { data, contact = null, facts } = found.get(`${message.about} ${subject}`) ?? {};
      return data && facts ? { data, contact, isStillTrue: message.isTrue(facts, { now, sale }) } : null;
    });
  });
}
