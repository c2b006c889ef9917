import { buyerTagOf } from '../../buyers/buyer-tag.ts';
import { isRefusal } from '../../contract/refusals.ts';
import type { Order, Purchase } from '../../orders/order.ts';
import { linesOf, orderFrom, purchaseOf } from '../../orders/order.ts';
import { decide } from '../../orders/sql/record.ts';
import { invariant } from '../../platform/errors.ts';
import type { Store } from '../../platform/sql/store.ts';
import type { Units } from '../../sales/lines.ts';
import type { Item, Sale } from '../../sales/sale.ts';
import { selectSale } from '../../sales/sql/read-sales.ts';
import { askAgain } from '../asks.ts';
import type { Waiter } from '../choosing.ts';
import type { Entry } from '../entry.ts';
import { isWaiting } from '../entry.ts';
import { haveEntriesClosed } from '../head.ts';
import { inLineTransaction, type LineTransaction } from './line-transaction.ts';
import { passedOver } from './turns.ts';

export const TOLD_PER_TRANSACTION = 500;
/** A buyer has one entry and wins once, so one idempotency key serves. */
const KEY = 'raffle';

/** Prices each called entry's choice. No price can have risen since the entry was made. */
export async function purchasesOfWinners(
  line: LineTransaction,
  calls: Waiter[],
  entries: Map<number, Entry>,
  now: number,
): Promise<Map<number, Purchase>> {
  const purchases = new Map<number, Purchase>();
  if (calls.length === 0) return purchases;
  const sale = await selectSale(line.trx, line.sale);
  for (const call of calls) {
    const entry = entries.get(call.entry);
    if (entry?.state === 'waiting') purchases.set(call.entry, purchaseOfWinner(sale, entry, call.lines, now));
  }
  return purchases;
}

export function purchaseOfWinner(
  sale: Sale,
  { buyer, country = null, contact = null }: Entry,
  choice: Units[],
  now: number,
): Purchase {
  const lines = choice.map(({ item, quantity }) => {
    const { sku, price } = sale.items[item] as Item;
    return { item, quantity, sku, unitPrice: price };
  });
  invariant(buyer, "a raffle's entry has a buyer");
  return purchaseOf(sale, { buyer, buyerTag: buyerTagOf(buyer) }, { key: KEY, lines, country, contact }, now);
}

export function passOverForLimit(store: Store, saleId: string, numbers: number[], now: number): Promise<void> {
  return inLineTransaction(store, saleId, now, async (line) => {
    for (const entry of (await line.loadNumbers(numbers)).values())
      if (entry.state === 'waiting') line.change(entry, passedOver('limit', now));
  });
}

/** An entry that the sale's limits no longer allow is passed over, and keeps its place for a smaller choice. */
export function award(line: LineTransaction, entry: Entry, purchase: Purchase, now: number): Order[] {
  const lines = linesOf(purchase);
  const recorded = decide(line.orders, purchase, lines, now);
  line.change(entry, isRefusal(recorded) ? passedOver('limit', now) : { state: 'done' });
  if (!('created' in recorded)) return [];
  // A new round is how a page within the reach hears that it may have won.
  for (const ask of lines.flatMap(({ item }) => line.head.asks[item] ?? [])) askAgain(ask, now, undefined);
  return [orderFrom(purchase, recorded.created)];
}

/** Tells the next of those who entered before the draw was moved. */
export function tellOfMove(store: Store, saleId: string, now: number): Promise<void> {
  return inLineTransaction(store, saleId, now, async (line) => {
    const [{ toTellOfMove }, hasClosed] = [line.head, haveEntriesClosed(line.head)];
    if (!toTellOfMove) return;
    const { after, upTo } = toTellOfMove;
    const last = Math.min(upTo, after + TOLD_PER_TRANSACTION);
    const untold = line.trx.selectFrom('entries').select(['entry', 'state']).where('saleKey', '=', line.sale.saleKey);
    const entries = hasClosed ? [] : await untold.where('entry', '>', after).where('entry', '<=', last).execute();
    for (const entry of entries.filter(isWaiting)) line.notify('entry.draw_moved', entry);
    line.head.toTellOfMove = last < upTo && !hasClosed ? { after: last, upTo } : undefined;
  });
}

/**
 * Tells the next entrants that they got nothing, and returns true if there may be more. `idleAt` is the revision of the
 * line at which nothing was held and nobody could be served. A closed raffle needs none.
 */
export function tellLosers(store: Store, saleId: string, idleAt: number | null, now: number): Promise<boolean> {
  return inLineTransaction(store, saleId, now, async (line) => {
    const { head, sale } = line;
    if (line.isInForce && sale.lineRevision !== idleAt) return true;
    const untold = line.trx.selectFrom('entries').select(['entry', 'state']).where('saleKey', '=', sale.saleKey);
    const entries = await untold
      .where('entry', '>', head.toldUpTo ?? 0)
      .orderBy('entry')
      .limit(TOLD_PER_TRANSACTION)
      .execute();
    const returned = head.stillToTell?.length ? await untold.where('entry', 'in', head.stillToTell).execute() : [];
    for (const entry of [...returned, ...entries])
      if (isWaiting(entry) || entry.state === 'excluded') line.notify('entry.lost', entry);
    head.stillToTell = [];
    head.toldUpTo = entries.at(-1)?.entry ?? head.entries;
    return head.toldUpTo < head.entries;
  });
}
