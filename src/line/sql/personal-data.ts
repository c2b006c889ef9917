import { isMeant, mayMention } from '../../buyers/clues.ts';
import { addressIn } from '../../buyers/contact.ts';
import type { Clue } from '../../feature/personal-data.ts';
import type { Db, Store } from '../../platform/sql/store.ts';
import { saleKeyOf } from '../../sales/sale-key.ts';
import { selectSaleRow, selectSaleVersions } from '../../sales/sql/sale-row.ts';
import { entrantOf } from '../draw.ts';
import { type Entry, hasPlace } from '../entry.ts';
import { inLineTransaction } from './line-transaction.ts';
import { mailboxTagOf } from './mailboxes.ts';
import { selectByEntrant, selectByNumber, summaryOf } from './read-line.ts';

const ROWS_PER_PAGE = 500;

/** Each line names its entrants and their mailboxes with a salt of its own, so each has to be asked apart. */
async function* everyLine(db: Db) {
  for (const { id, saleKey, lineRevision } of await selectSaleVersions(db)) {
    const head = lineRevision > 0 && summaryOf(await selectSaleRow(db, id))?.head;
    if (head) yield { id, saleKey, salt: head.salt };
  }
}

const mailboxesOf = (db: Db, saleKey: number) => db.selectFrom('entry_mailboxes').where('saleKey', '=', saleKey);

export function findBuyersOfEntries({ dialect }: Store, clue: Clue): Promise<string[]> {
  return dialect.snapshot(async (trx) => {
    const rows = await trx
      .selectFrom('entries')
      .select(['buyer', 'contact'])
      .where(mayMention(['buyer', 'contact'], clue))
      .execute();
    const entries = rows.filter(({ buyer, contact }) => isMeant(clue, buyer) || isMeant(clue, addressIn(contact)));
    for await (const { id, saleKey, salt } of everyLine(trx)) {
      const tag = mailboxTagOf(id, clue.text, salt);
      const entered = await mailboxesOf(trx, saleKey).select('entry').where('mailboxTag', '=', tag).executeTakeFirst();
      if (entered) entries.push(...(await selectByNumber(trx, saleKey, [entered.entry])));
    }
    return entries.map(({ buyer }) => buyer ?? '');
  });
}

export function entriesOfBuyerAnywhere({ dialect }: Store, buyer: string): Promise<{ saleId: string; entry: Entry }[]> {
  return dialect.snapshot(async (trx) => {
    const found = [];
    for await (const { id, saleKey, salt } of everyLine(trx)) {
      const [entry] = await selectByEntrant(dialect, trx, saleKey, [entrantOf(id, buyer, salt)]);
      if (entry && (entry.buyer !== '' || entry.contact !== null)) found.push({ saleId: id, entry });
    }
    return found;
  });
}

export async function pageNamedEntries({ db }: Store, saleId: string, after: number): Promise<number[]> {
  const query = db.selectFrom('entries').select('entry').where('saleKey', '=', saleKeyOf(saleId));
  const named = query.where((is) => is('buyer', '!=', '').or('contact', 'is not', null));
  const page = await named.where('entry', '>', after).orderBy('entry').limit(ROWS_PER_PAGE).execute();
  return page.map(({ entry }) => entry);
}

/** An entry keeps its entrant and its choice, so the draw and the demand can still be checked. It loses its place. */
export function eraseEntries(store: Store, saleId: string, numbers: number[], now: number): Promise<void> {
  return inLineTransaction(store, saleId, now, async (line) => {
    for (const entry of (await line.loadNumbers(numbers)).values()) {
      const state = hasPlace(entry) ? 'erased' : entry.state;
      line.change(entry, { buyer: '', contact: null, network: null, turn: null, state });
    }
    await line.trx
      .deleteFrom('entry_mailboxes')
      .where('saleKey', '=', line.sale.saleKey)
      .where('entry', 'in', numbers)
      .execute();
  });
}

/** Erases some of a line's mailboxes by their key, which is quicker than by their entries. Returns true if there may be more. */
export async function eraseMailboxes({ db }: Store, saleId: string): Promise<boolean> {
  const saleKey = saleKeyOf(saleId);
  const page = await mailboxesOf(db, saleKey).select('mailboxTag').limit(ROWS_PER_PAGE).execute();
  const tags = page.map(({ mailboxTag }) => mailboxTag);
  if (tags.length > 0)
    await db.deleteFrom('entry_mailboxes').where('saleKey', '=', saleKey).where('mailboxTag', 'in', tags).execute();
  return tags.length === ROWS_PER_PAGE;
}
