import { buyerTagOf } from '../../buyers/buyer-tag.ts';
import { isMeant, mayMention } from '../../buyers/clues.ts';
import { addressIn, type Contact, emailIn } from '../../buyers/contact.ts';
import type { Clue } from '../../feature/personal-data.ts';
import type { Db, Store, Tables } from '../../platform/sql/store.ts';
import { insertUnlessTaken, isEmpty } from '../../platform/sql/store.ts';
import { saleKeyOf } from '../../sales/sale-key.ts';
import { appendNotices } from '../../sales/sql/outbox.ts';
import { lockSale, selectSaleIds } from '../../sales/sql/sale-row.ts';

const PER_TRANSACTION = 500;

export async function addReminder(
  { db, dialect }: Store,
  saleId: string,
  buyer: string,
  contact: Contact | null,
): Promise<void> {
  const row = { saleKey: saleKeyOf(saleId), buyerTag: buyerTagOf(buyer), buyer, contact, sentFor: 0 };
  await insertUnlessTaken(dialect, db.insertInto('reminders').values(row));
}

export async function removeReminder({ db }: Store, saleId: string, buyerTag: string): Promise<void> {
  await db.deleteFrom('reminders').where('saleKey', '=', saleKeyOf(saleId)).where('buyerTag', '=', buyerTag).execute();
}

export function hasReminder({ dialect }: Store, saleId: string, buyerTag: string): Promise<boolean> {
  return dialect.snapshot(async (trx) => (await selectReminders(trx, saleKeyOf(saleId), [buyerTag])).length > 0);
}

export async function stopReminders({ db }: Store, buyerTag: string): Promise<void> {
  await db.deleteFrom('reminders').where('buyerTag', '=', buyerTag).execute();
}

/** Reminds the next of those who have asked. Returns true if there may be more. */
export async function remindOfOpening(store: Store, saleId: string, opensAt: number, now: number): Promise<boolean> {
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

export async function selectReminders(db: Db, saleKey: number, buyerTags: string[]): Promise<Tables['reminders'][]> {
  return db
    .selectFrom('reminders')
    .selectAll()
    .where('saleKey', '=', saleKey)
    .where('buyerTag', 'in', buyerTags)
    .execute();
}

export function remindersOf({ dialect }: Store, buyerTag: string) {
  return dialect.snapshot(async (trx) => {
    const rows = await trx.selectFrom('reminders').selectAll().where('buyerTag', '=', buyerTag).execute();
    const ids = await selectSaleIds(
      trx,
      rows.map(({ saleKey }) => saleKey),
    );
    return rows.map(({ saleKey, contact }) => ({ sale: ids.get(saleKey), email: emailIn(contact) ?? null }));
  });
}

export async function findBuyersOfReminders({ dialect }: Store, clue: Clue): Promise<string[]> {
  const rows = await dialect.snapshot((trx) =>
    trx
      .selectFrom('reminders')
      .selectAll()
      .where(mayMention(['buyer', 'contact'], clue))
      .execute(),
  );
  return rows
    .filter(({ buyer, contact }) => isMeant(clue, buyer) || isMeant(clue, addressIn(contact)))
    .map(({ buyer }) => buyer);
}

export async function eraseReminders({ db }: Store, saleId: string): Promise<void> {
  await db.deleteFrom('reminders').where('saleKey', '=', saleKeyOf(saleId)).execute();
}
