import { buyerTagOf } from '../admission/buyer-tag.ts';
import type { Contact } from '../admission/contact.ts';
import { salesWithHolds } from '../orders/sql/settle.ts';
import type { Bound } from '../platform/sql/queries.ts';
import type { Db, Store } from '../platform/sql/store.ts';
import { insertUnlessTaken, isEmpty } from '../platform/sql/store.ts';
import { saleKeyOf } from '../sales/sale-key.ts';
import { lockSale } from '../sales/sql/lock-sale.ts';
import { appendNotices } from '../sales/sql/outbox.ts';
import { selectSaleRow } from '../sales/sql/read-sales.ts';
import type { SaleRow } from '../sales/tables.ts';

const PER_TRANSACTION = 500;
const LONGEST_WARNING_MS = 2 * 3_600_000;
/** In a shorter hold, a warning would come hard on the heels of the win. */
const SHORTEST_WARNED_HOLD_SECONDS = 600;

declare module '../platform/sql/store.ts' {
  interface Tables {
    /** `sentFor` is the opening of which the buyer has been reminded. If that moves, they are reminded again. */
    reminders: { saleKey: number; buyerTag: string; buyer: string; contact: Contact | null; sentFor: number };
  }
}

async function addReminder(
  { db, dialect }: Store,
  saleId: string,
  buyer: string,
  contact: Contact | null,
): Promise<void> {
  const row = { saleKey: saleKeyOf(saleId), buyerTag: buyerTagOf(buyer), buyer, contact, sentFor: 0 };
  await insertUnlessTaken(dialect, db.insertInto('reminders').values(row));
}

export async function stopReminders({ db }: Store, buyerTag: string): Promise<void> {
  await db.deleteFrom('reminders').where('buyerTag', '=', buyerTag).execute();
}

/** Reminds the next of those who have asked. Returns true if there may be more. */
async function remindOfOpening(store: Store, saleId: string, opensAt: number, now: number): Promise<boolean> {
  const saleKey = saleKeyOf(saleId);
  const due = (db: Db) =>
    db.selectFrom('reminders').select('buyerTag').where('saleKey', '=', saleKey).where('sentFor', '!=', opensAt);
  if (await isEmpty(due(store.db))) return false;
  return store.dialect.write(async (trx) => {
    const sale = await lockSale(store, trx, saleId);
    const tags = (await due(trx).limit(PER_TRANSACTION).execute()).map(({ buyerTag }) => buyerTag);
    if (!sale || tags.length === 0) return false;
    await trx
      .updateTable('reminders')
      .set({ sentFor: opensAt })
      .where('saleKey', '=', saleKey)
      .where('buyerTag', 'in', tags)
      .execute();
    await appendNotices(
      store,
      trx,
      sale,
      now,
      tags.map((tag) => ['reminder.due', tag]),
    );
    return tags.length === PER_TRANSACTION;
  });
}

/** Warns the next buyers who have only a quarter of their hold left. Returns true if there may be more. */
async function warnOfDeadlines(store: Store, saleId: string, now: number): Promise<boolean> {
  const dueIn = (db: Db, { saleKey, warnedUpTo }: SaleRow, upTo: number) =>
    store.dialect
      .selectByIndex(db, 'orders', 'by_expiry', ['saleKey', saleKey])
      .select(['seq', 'expiresAt'])
      .where('state', '=', 'held')
      .where('expiresAt', '>', Math.max(now, warnedUpTo))
      .where('expiresAt', '<=', upTo)
      .orderBy('expiresAt');
  const seen = await selectSaleRow(store.db, saleId);
  const { holdSeconds = 0 } = JSON.parse(seen?.terms ?? '{}');
  if (!seen || holdSeconds < SHORTEST_WARNED_HOLD_SECONDS) return false;
  const page = await dueIn(store.db, seen, now + Math.min(LONGEST_WARNING_MS, holdSeconds * 250))
    .limit(PER_TRANSACTION)
    .execute();
  const warnedUpTo = page.at(-1)?.expiresAt;
  if (!warnedUpTo) return false;
  return store.dialect.write(async (trx) => {
    const sale = await lockSale(store, trx, saleId);
    if (!sale || sale.warnedUpTo >= warnedUpTo) return false;
    // This has no limit, so that holds which end in the same instant are never split.
    const orders = await dueIn(trx, sale, warnedUpTo).execute();
    await trx.updateTable('sales').set({ warnedUpTo }).where('saleKey', '=', sale.saleKey).execute();
    await appendNotices(
      store,
      trx,
      sale,
      now,
      orders.map(({ seq }) => ['order.expiring', String(seq)]),
    );
    return page.length === PER_TRANSACTION;
  });
}

export const REMINDER_QUERIES = { addReminder, stopReminders, remindOfOpening, warnOfDeadlines, salesWithHolds };
export type ReminderQueries = Bound<typeof REMINDER_QUERIES>;
