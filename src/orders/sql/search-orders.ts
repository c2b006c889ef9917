import { type RawBuilder, sql } from 'kysely';
import type { Details } from '../../contract/details.ts';
import type { OrderState } from '../../contract/order-states.ts';
import { SHOP } from '../../contract/own-checkout.ts';
import { bareEmail } from '../../contract/typed-text.ts';
import { contains } from '../../platform/sql/contains.ts';
import type { Db, Store } from '../../platform/sql/store.ts';
import { saleKeyOf } from '../../sales/sale-key.ts';
import { selectSaleRow } from '../../sales/sql/sale-row.ts';
import { parseOrderId } from '../order-id.ts';
import { parseOrderNumber } from '../order-number.ts';
import { ORDER_COLUMNS, type StoredOrder } from '../tables.ts';
import { selectDetails } from './details.ts';

/** A page takes a few milliseconds, after which waiting requests are served. */
const ORDERS_PER_PAGE = 400;
/** Past this many matching details, walking the orders finds a page of them sooner than naming them all does. */
const MAX_DETAILS_NAMED = 2000;
const MAX_WORDS = 8;
/** A shorter text would match some order's id by chance. */
const PART_OF_TAGS = /^[\w-]{6,28}$/;

/** What was paid in the seller's shop is shipped from there. */
export const IS_TO_SHIP = sql<boolean>`(${sql.ref('shipment')} is null and coalesce(${sql.ref('paymentReference')}, '') not like ${sql.lit(`${SHOP}:%`)})`;

/**
 * Use this in a query that walks the orders by `seq`. Given the bare column, a planner takes the index of expiries, and
 * sorts every order in that state again for each page.
 */
export const hasState = (state: OrderState) => sql<boolean>`concat(${sql.ref('state')}, '') = ${state}`;

export interface Filter {
  state?: OrderState | undefined;
  isShipped?: boolean | undefined;
  from?: number | undefined;
  until?: number | undefined;
}

export interface Search extends Filter {
  /** This may be an order's number, any part of its id, its buyer or a reference, or words from its details. */
  text?: string | undefined;
  beforeSeq: number;
  limit: number;
}

function filtered(db: Db, saleId: string, { state, isShipped, from, until }: Filter) {
  let query = db.selectFrom('orders').select(ORDER_COLUMNS).where('saleKey', '=', saleKeyOf(saleId));
  if (state) query = query.where(hasState(state));
  if (isShipped !== undefined) query = isShipped ? query.where('shipment', 'is not', null) : query.where(IS_TO_SHIP);
  if (from !== undefined) query = query.where('createdAt', '>=', from);
  return until === undefined ? query : query.where('createdAt', '<', until);
}

/** This is for files, so a proxy may send it to a replica. */
export function pageFilteredOrders(
  { db }: Store,
  saleId: string,
  filter: Filter,
  afterSeq: number,
): Promise<StoredOrder[]> {
  return filtered(db, saleId, filter).where('seq', '>', afterSeq).orderBy('seq').limit(ORDERS_PER_PAGE).execute();
}

/** Lists the latest first. No index serves a text, so that reads the sale's orders and their details. */
export function searchOrders({ dialect }: Store, saleId: string, search: Search): Promise<StoredOrder[]> {
  const { text, beforeSeq, limit } = search;
  return dialect.snapshot(async (trx) => {
    const before = (seq: number) => filtered(trx, saleId, search).where('seq', '<', seq).orderBy('seq', 'desc');
    const page = before(beforeSeq).limit(limit);
    if (!text) return page.execute();
    const named = parseOrderId(text);
    const ofId = named?.sale === saleId ? await page.where((is) => is.and(named.tags)).execute() : [];
    if (ofId.length > 0) return ofId;

    const seq = parseOrderNumber((await selectSaleRow(trx, saleId)) ?? { id: saleId }, text);
    const found = await page.where(({ or }) => or(matchesInOrder(saleId, text, seq))).execute();
    const words = wordsOf(text);
    const inDetails = words.length > 0 ? await selectMatchingDetails(trx, saleId, words) : [];
    if (inDetails.length <= MAX_DETAILS_NAMED) {
      const orderTags = inDetails.filter(({ details }) => hasWords(JSON.parse(details), words));
      const tagged = (field: 'buyerTag' | 'orderTag') => orderTags.map((row) => row[field]);
      if (orderTags.length > 0)
        found.push(
          ...(await page
            .where('buyerTag', 'in', tagged('buyerTag'))
            .where('orderTag', 'in', tagged('orderTag'))
            .execute()),
        );
    } else {
      for (let [from, more] = [beforeSeq, 0]; from > 0 && more < limit; ) {
        const orders = await before(from).limit(ORDERS_PER_PAGE).execute();
        const details = await selectDetails(trx, saleId, orders);
        const matching = orders.filter((_order, index) => hasWords(details[index] ?? {}, words));
        found.push(...matching);
        [from, more] = [orders.at(-1)?.seq ?? 0, more + matching.length];
      }
    }
    return [...new Map(found.map((order) => [order.seq, order])).values()]
      .sort((a, b) => b.seq - a.seq)
      .slice(0, limit);
  });
}

function matchesInOrder(saleId: string, text: string, seq: number | undefined): RawBuilder<boolean>[] {
  const columns = ['buyer', 'contact', 'paymentReference', 'checkoutReference', 'shipment'].map(sql.ref);
  const partOfId = text.replace(`${saleId}.`, '');
  const tags = PART_OF_TAGS.test(partOfId) ? [sql`concat(${sql.ref('buyerTag')}, ${sql.ref('orderTag')})`] : [];
  const all = sql`concat_ws(' ', ${sql.join([...columns, ...tags])})`;
  return [
    ...[...new Set([text, bareEmail(text), partOfId])].map((part) => contains(all, part)),
    ...(seq === undefined ? [] : [sql<boolean>`seq = ${seq}`]),
  ];
}

/** Each word may be in any field, and spaces in the fields do not count, because a postal code is typed both ways. */
const wordsOf = (text: string) =>
  bareEmail(text)
    .split(/[\s,，"\\]+/)
    .filter(Boolean)
    .slice(0, MAX_WORDS);

function selectMatchingDetails(db: Db, saleId: string, words: string[]) {
  const unspaced = sql`replace(${sql.ref('details')}, ' ', '')`;
  return db
    .selectFrom('order_details')
    .select(['buyerTag', 'orderTag', 'details'])
    .where('saleKey', '=', saleKeyOf(saleId))
    .where(({ and }) => and(words.map((word) => contains(unspaced, word))))
    .limit(MAX_DETAILS_NAMED + 1)
    .execute();
}

/** SQL also finds a word in the names of the fields, which is no match. */
function hasWords({ name, email, phone, address, answers = [] }: Details, words: string[]): boolean {
  const values = [name, email, phone, ...Object.values(address ?? {}), ...answers.map(({ answer }) => answer)];
  const text = values.join('\n').replaceAll(' ', '').toLowerCase();
  return words.every((word) => text.includes(word.toLowerCase()));
}
