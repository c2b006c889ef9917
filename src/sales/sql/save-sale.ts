import { MAX_ITEMS_PER_SALE } from '../../contract/ceilings.ts';
import { type Refusal, refuse } from '../../contract/refusals.ts';
import type { Store, Trx } from '../../platform/sql/store.ts';
import { claimsInForce } from '../claims.ts';
import { numberPrefixOf } from '../number-prefix.ts';
import { type Item, type ItemTerms, NO_SUCH_SALE, type Sale, type Terms } from '../sale.ts';
import { saleKeyOf } from '../sale-key.ts';
import type { ItemRow, SaleRow } from '../tables.ts';
import { checkCurrency, checkItems, checkRaffle, checkStage } from './check-edit.ts';
import { claimNumberPrefix } from './claim-prefix.ts';
import { selectItemRows } from './item-rows.ts';
import { appendOutbox } from './outbox.ts';
import { selectSale } from './read-sales.ts';
import { lockSale, selectSaleRow } from './sale-row.ts';

export interface Saved {
  sale: Sale;
  created: boolean;
}

const ROWS_PER_INSERT = 250;

export async function saveSale(
  store: Store,
  id: string,
  terms: Terms,
  items: ItemTerms[],
  now: number,
  ifTaken: 'update' | 'refuse' = 'update',
): Promise<Saved | Refusal> {
  const fields = { terms, closesAt: terms.closesAt };
  const prefix = (await selectSaleRow(store.db, id)) ? null : await claimNumberPrefix(store, id);
  const numberPrefix = prefix === numberPrefixOf({ id }) ? null : prefix;
  const save = () =>
    store.dialect.write(async (trx) => {
      const row = await lockSale(store, trx, id);
      if (row && ifTaken === 'refuse') return refuse('name_taken', `A sale has the id "${id}" already.`);
      if (row) return edit(store, trx, row, fields, items, now);
      const counters = {
        paused: 0,
        edition: 0,
        revision: 0,
        stockVersion: 0,
        orderCount: 0,
        lineRevision: 0,
        noticeCount: 0,
        entryCount: 0,
      };
      const fresh = {
        saleKey: saleKeyOf(id),
        id,
        numberPrefix,
        createdAt: now,
        claims: null,
        line: null,
        ...fields,
        ...counters,
      };
      await trx
        .insertInto('sales')
        .values({ ...fresh, terms: JSON.stringify(terms) })
        .execute();
      return edit(store, trx, fresh, fields, items, now);
    });
  // An absent row cannot be locked, so of two nodes that create one sale, one fails; its second try finds the row.
  return save().catch((error) => (store.dialect.faultOf(error) === 'duplicate_key' ? save() : Promise.reject(error)));
}

/** Saves items, and terms unless they are null, if the sale is still at the edition that they were worked out from. */
export function saveEdit(
  store: Store,
  id: string,
  edition: number,
  terms: Terms | null,
  items: ItemTerms[],
  now: number,
): Promise<Saved | Refusal> {
  return store.dialect.write(async (trx) => {
    const row = await lockSale(store, trx, id);
    if (row?.edition !== edition) return refuse('stale', 'Someone else has just changed the sale. Try again.');
    return edit(store, trx, row, terms ? { terms, closesAt: terms.closesAt } : {}, items, now);
  });
}

export function setPaused(store: Store, id: string, paused: boolean, now: number): Promise<Saved | Refusal> {
  return store.dialect.write(async (trx) => {
    const row = await lockSale(store, trx, id);
    return row ? edit(store, trx, row, { paused: paused ? Math.max(1, row.paused) : 0 }, [], now) : NO_SUCH_SALE;
  });
}

async function edit(
  store: Store,
  trx: Trx,
  row: SaleRow,
  fields: Partial<SaleRow>,
  items: ItemTerms[],
  now: number,
): Promise<Saved | Refusal> {
  const known = new Map((await selectItemRows(trx, row.saleKey)).map((item) => [item.sku, item]));
  const next = { ...row, ...fields, edition: row.edition + 1 };
  // Turns from before a sale closed must not stop it from opening again. The line withdraws those whose units are gone.
  const setAside = (claimsInForce(row, now) && claimsInForce(next, now)?.setAside) ?? {};
  const { items: stored } = await selectSale(trx, row);
  const refusal =
    checkStage(row, next, now) ??
    checkItems(known, items, setAside) ??
    checkCurrency(row, next, stored, items) ??
    checkRaffle(row, next, stored, items);
  if (refusal) return refusal;
  const numbers = numbersForNewItems(stored, items);
  if (numbers.length < items.filter(({ sku }) => !known.has(sku)).length)
    return refuse('invalid_request', `items: a sale has at most ${MAX_ITEMS_PER_SALE}.`);

  await writeItems(trx, row.saleKey, known, items, numbers.values());
  if (row.stockVersion === 0 || items.some(({ sku, stock }) => known.get(sku)?.stock !== stock)) {
    next.stockVersion++;
    next.revision++;
    await appendOutbox(
      trx,
      store.consumers.filter((consumer) => consumer === 'gate'),
      next,
      now,
      [],
    );
  }
  const { saleKey, paused, closesAt, edition, revision, stockVersion } = next;
  const columns = { terms: JSON.stringify(next.terms), paused, closesAt, edition, revision, stockVersion };
  await trx.updateTable('sales').set(columns).where('saleKey', '=', saleKey).execute();
  return { sale: await selectSale(trx, next), created: row.edition === 0 };
}

/** A removed item's number is given to another only once no new one is left. */
function numbersForNewItems(stored: Item[], items: ItemTerms[]): number[] {
  const isRemoved = new Map([...stored, ...items].map((item) => [item.sku, item.isRemoved]));
  const unused = Array.from({ length: MAX_ITEMS_PER_SALE - stored.length }, (_number, index) => stored.length + index);
  return [...unused, ...stored.filter(({ sku }) => isRemoved.get(sku)).map(({ item }) => item)];
}

/** Removed items must come first in `items`, because a new one may take the number of one. */
async function writeItems(
  trx: Trx,
  saleKey: number,
  known: Map<string, ItemRow>,
  items: ItemTerms[],
  newNumbers: Iterator<number>,
): Promise<void> {
  for (let start = 0; start < items.length; start += ROWS_PER_INSERT) {
    const rows = items.slice(start, start + ROWS_PER_INSERT).map((terms) => {
      const { item = newNumbers.next().value as number, held = 0, sold = 0 } = known.get(terms.sku) ?? {};
      const { sku, stock, limitPerBuyer } = terms;
      return {
        counters: { saleKey, item, sku, stock, held, sold, limitPerBuyer },
        details: { saleKey, item, details: JSON.stringify(terms) },
      };
    });
    const chunk = [...new Map(rows.map((each) => [each.counters.item, each])).values()];
    // Delete and insert is the one upsert that every engine and proxy spells alike; the sale's lock makes it safe.
    const numbers = chunk.map(({ counters }) => counters.item);
    for (const table of ['items', 'item_details'] as const) {
      await trx.deleteFrom(table).where('saleKey', '=', saleKey).where('item', 'in', numbers).execute();
    }
    await trx
      .insertInto('items')
      .values(chunk.map(({ counters }) => counters))
      .execute();
    await trx
      .insertInto('item_details')
      .values(chunk.map(({ details }) => details))
      .execute();
  }
}
