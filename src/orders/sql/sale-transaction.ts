import { isWithinLimits } from '../../contract/buyer-limits.ts';
import { hasLine } from '../../contract/entry-kinds.ts';
import { invariant } from '../../platform/errors.ts';
import type { Store, Tables, Trx } from '../../platform/sql/store.ts';
import { type Claims, claimsInForce } from '../../sales/claims.ts';
import type { OrderLine } from '../../sales/lines.ts';
import type { Terms } from '../../sales/sale.ts';
import { saveItemCounts, selectItemRows } from '../../sales/sql/item-rows.ts';
import { appendNotices, appendOutbox, type Notice } from '../../sales/sql/outbox.ts';
import { lockSale, saveOrderCounts } from '../../sales/sql/sale-row.ts';
import type { ItemRow, SaleRow } from '../../sales/tables.ts';
import type { Change, Order, Progress, Purchase } from '../order.ts';
import { itemsOf, takenLinesOf } from '../order.ts';
import type { Tags } from '../order-id.ts';
import { type Actor, isMade, refundsOf } from '../refund.ts';
import type { StoredOrder } from '../tables.ts';
import { selectOrdersOfBuyers } from './read-orders.ts';
import { type OrderChange, progressOf } from './read-outbox.ts';

/**
 * Holds the part of one locked sale that a batch touches. Decisions are made on it in memory, and `save` writes them
 * with a few statements. The items' counters follow from the orders' states here and nowhere else.
 */
export class SaleTransaction {
  readonly terms: Terms;
  /** This is undefined unless the sale has a line now. */
  readonly claims: Claims | undefined;
  readonly #store: Store;
  readonly #trx: Trx;
  readonly #sale: SaleRow;
  readonly #items = new Map<number, ItemRow>();
  readonly #ordersByBuyer = new Map<string, StoredOrder[]>();
  readonly #touchedItems = new Set<ItemRow>();
  readonly #inserted: Tables['orders'][] = [];
  readonly #updates = new Map<number, Partial<Progress>>();
  readonly #history: Tables['order_changes'][] = [];
  readonly #changes: OrderChange[] = [];
  readonly #notices: Notice[] = [];
  /** An order in Flashgate's own checkout has been changed from outside, so a payment may have to be closed or refunded. */
  #concernsPayments = false;

  constructor(store: Store, trx: Trx, sale: SaleRow, now: number) {
    this.#store = store;
    this.#trx = trx;
    this.#sale = sale;
    this.terms = sale.terms;
    this.claims = claimsInForce(sale, now);
  }

  /** Reads every order of these buyers, and the items that those orders or `moreItems` name. */
  async load(buyers: Tags[], moreItems: number[]): Promise<void> {
    const { saleKey } = this.#sale;
    const buyerTags = [...new Set(buyers.map((tags) => tags.buyerTag))];
    const orders =
      buyerTags.length > 0 ? await selectOrdersOfBuyers(this.#store.dialect, this.#trx, saleKey, buyerTags) : [];
    for (const order of orders) this.#file(order);
    const items = [...new Set([...moreItems, ...itemsOf(orders)])];
    if (items.length === 0) return;
    for (const row of await selectItemRows(this.#trx, saleKey, items)) this.#items.set(row.item, row);
  }

  ordersOf(buyerTag: string): StoredOrder[] {
    return this.#ordersByBuyer.get(buyerTag) ?? [];
  }

  find({ buyerTag, orderTag }: Tags): StoredOrder | undefined {
    return this.#ordersByBuyer.get(buyerTag)?.find((order) => order.orderTag === orderTag);
  }

  freeUnits(item: number): number {
    const { stock, held, sold } = this.#item(item);
    return stock - held - sold;
  }

  /** Says whether the buyer's limits allow these lines on top of the buyer's orders. */
  isWithinLimits(buyerTag: string, lines: OrderLine[]): boolean {
    const limits = {
      ofItem: (sku: string) => this.#item(lines.find((line) => line.sku === sku)?.item ?? -1).limitPerBuyer,
      ofSale: this.terms.limitPerBuyer,
    };
    return isWithinLimits(limits, lines, this.ordersOf(buyerTag).flatMap(takenLinesOf));
  }

  insert(purchase: Purchase, state: 'held' | 'rejected', expiresAt: number | null, reason: string | null): StoredOrder {
    const order = {
      saleKey: this.#sale.saleKey,
      seq: ++this.#sale.revision,
      buyerTag: purchase.buyerTag,
      orderTag: purchase.orderTag,
      buyer: purchase.buyer,
      item: purchase.item,
      sku: purchase.sku,
      quantity: purchase.quantity,
      unitPrice: purchase.unitPrice,
      moreLines: purchase.moreLines,
      shippingFee: purchase.shippingFee,
      country: purchase.country,
      contact: purchase.contact,
      keyHash: purchase.keyHash,
      createdAt: purchase.createdAt,
      state,
      version: 1,
      expiresAt,
      reason,
    };
    this.#sale.orderCount++;
    this.#file(order);
    this.#count(order, 1);
    this.#inserted.push(order);
    if (state === 'held') this.#changes.push([order.seq, true, { state, version: 1, expiresAt }]);
    return order;
  }

  change(order: StoredOrder, change: Change, actor: Actor, now: number): void {
    const update = { ...change, version: order.version + 1 };
    const isFromOutside = actor !== 'provider' && actor !== 'clock';
    this.#concernsPayments ||=
      isFromOutside && order.settledBy === 'checkout' && Boolean(change.state ?? change.refunds);
    const madeIn = (refunded: Change) => refundsOf(refunded).filter(isMade).length;
    // The refund that ends an order is told by its new state.
    if (change.refunds && change.state !== 'refunded' && madeIn(change) > madeIn(order))
      this.#notices.push(['order.partly_refunded', String(order.seq)]);
    // An erasure changes a shipment too, and that is no news.
    if (change.shipment && change.buyer === undefined) this.#notices.push(['order.shipped', String(order.seq)]);
    this.#count(order, -1);
    Object.assign(order, update);
    this.#count(order, 1);
    this.#sale.revision++;
    const { seq, state, version } = order;
    this.#updates.set(seq, { ...this.#updates.get(seq), ...update });
    this.#history.push({
      saleKey: this.#sale.saleKey,
      revision: this.#sale.revision,
      seq,
      version,
      state,
      actor,
      at: now,
    });
    this.#changes.push([seq, change.state !== undefined, progressOf(order)]);
  }

  async save(now: number): Promise<void> {
    if (this.#inserted.length === 0 && this.#updates.size === 0) return;
    const { dialect, consumers: everyConsumer } = this.#store;
    if (this.#inserted.length > 0) await dialect.insertRows(this.#trx, 'orders', this.#inserted);
    if (this.#updates.size > 0) await this.#saveUpdates();
    const counters = this.#updates.size > 0 ? (['held', 'sold'] as const) : (['held'] as const);
    if (this.#touchedItems.size > 0)
      await saveItemCounts(this.#trx, this.#sale.saleKey, [...this.#touchedItems], counters);
    await saveOrderCounts(this.#trx, this.#sale);
    // A new order needs no row for the gate, because its stream entry stays until the gate has mirrored it. Only an
    // order from a line has no such entry.
    const consumers = everyConsumer.filter((consumer) =>
      consumer === 'gate' ? this.#updates.size > 0 || hasLine(this.terms) : !this.terms.rehearsal,
    );
    if (this.#concernsPayments) consumers.push('payments');
    if (this.#changes.length > 0) await appendOutbox(this.#trx, consumers, this.#sale, now, this.#changes);
    await appendNotices(this.#store, this.#trx, this.#sale, now, this.#notices);
  }

  #item(item: number): ItemRow {
    const row = this.#items.get(item);
    invariant(row, `sale ${this.#sale.id} has an item ${item}`);
    return row;
  }

  #file(order: StoredOrder): void {
    const orders = this.#ordersByBuyer.get(order.buyerTag);
    if (orders) orders.push(order);
    else this.#ordersByBuyer.set(order.buyerTag, [order]);
  }

  #count(order: Order, sign: 1 | -1): void {
    for (const line of takenLinesOf(order)) {
      const item = this.#item(line.item);
      item[order.state === 'held' ? 'held' : 'sold'] += sign * line.quantity;
      this.#touchedItems.add(item);
    }
  }

  /** Orders that changed alike, as a batch of expiries does, share one statement. */
  async #saveUpdates(): Promise<void> {
    const groups = new Map<string, number[]>();
    for (const [seq, update] of this.#updates) {
      const alike = JSON.stringify(update);
      const group = groups.get(alike);
      if (group) group.push(seq);
      else groups.set(alike, [seq]);
    }
    for (const [update, seqs] of groups) {
      const query = this.#trx.updateTable('orders').set(JSON.parse(update) as Partial<Progress>);
      await query.where('saleKey', '=', this.#sale.saleKey).where('seq', 'in', seqs).execute();
    }
    await this.#trx.insertInto('order_changes').values(this.#history).execute();
  }
}

/** Locks a sale, lets `decide` work on it, and saves the result, all in one transaction. */
export function inSaleTransaction<Result>(
  store: Store,
  saleId: string,
  now: number,
  decide: (transaction: SaleTransaction, trx: Trx) => Promise<Result>,
): Promise<Result> {
  return store.dialect.write(async (trx) => {
    const sale = await lockSale(store, trx, saleId);
    invariant(sale, `the ledger has a sale ${saleId}`);
    const transaction = new SaleTransaction(store, trx, sale, now);
    const result = await decide(transaction, trx);
    await transaction.save(now);
    return result;
  });
}
