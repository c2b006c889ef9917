import { LRUCache } from 'lru-cache';
import { formatTime } from '../contract/time.ts';
import type { WooCommerce } from '../payments/adapters/woocommerce/provider.ts';
import {
  finishMove,
  isCancelled,
  metaOf,
  moveUnpaid,
  PAYMENT_KEY,
  reportOf,
  type ShopOrder,
} from '../payments/adapters/woocommerce/shop-order.ts';
import type { Desk } from '../payments/desk.ts';
import { faultOf } from '../payments/provider.ts';
import type { Clock } from '../platform/clock.ts';
import { Outage } from '../platform/errors.ts';
import type { ShopSyncQueries } from './queries.ts';

const ORDERS_PER_PAGE = 100;
/** The shop dates a change before it has stored it, so the last moments are read again. */
const OVERLAP_MS = 30_000;
const FIELDS = 'id,status,total,currency,date_paid_gmt,date_modified_gmt,refunds,meta_data';

interface Parts {
  shop: WooCommerce;
  desk: Desk;
  queries: ShopSyncQueries;
  clock: Clock;
}

const modifiedAt = ({ date_modified_gmt }: ShopOrder) => Date.parse(`${date_modified_gmt}Z`);

/**
 * Reads which of its orders the shop has changed. One call covers all the winners, and unlike a webhook it needs no
 * set-up, is not late, and cannot be lost or switched off.
 */
export class Changes {
  readonly #parts: Parts;
  readonly #recorded = new LRUCache<number, string>({ max: 20_000 });

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  forget(): void {
    this.#recorded.clear();
  }

  async read(): Promise<void> {
    const { shop, queries } = this.#parts;
    const stored = await queries.readShopCursor();
    const cursor = await this.#readAfter(stored.upTo).then(
      (upTo) => ({ upTo, fault: undefined }),
      (error) => (error instanceof Outage ? Promise.reject(error) : { upTo: stored.upTo, fault: faultOf(error) }),
    );
    if (cursor.upTo !== stored.upTo || cursor.fault !== stored.fault) await queries.saveShopCursor(cursor);
    if (!cursor.fault) shop.noteFollowed();
  }

  /** The latest come first, so an order that changes meanwhile pushes the others back, and none is passed over. */
  async #readAfter(upTo: number | undefined): Promise<number | undefined> {
    const { shop, clock } = this.#parts;
    const from = upTo === undefined ? clock.now() - 86_400_000 : upTo - OVERLAP_MS;
    const query = {
      created_via: 'flashgate',
      modified_after: formatTime(from).slice(0, 19),
      dates_are_gmt: 'true',
      orderby: 'modified',
      per_page: String(ORDERS_PER_PAGE),
      _fields: FIELDS,
    };
    let latest = upTo;
    for (let page = 1; ; page++) {
      const orders = await shop.rest<ShopOrder[]>('GET', 'orders', { query: { ...query, page: String(page) } });
      if (page === 1 && orders[0]) latest = modifiedAt(orders[0]);
      for (const order of orders) await this.#record(order);
      if (orders.length < ORDERS_PER_PAGE) return latest;
    }
  }

  async #record(listed: ShopOrder): Promise<void> {
    const { shop, desk } = this.#parts;
    const id = metaOf(listed, PAYMENT_KEY);
    // After a declined card the shop's page wants the units on its shelf, where they are not. It asks none of a pending order.
    const order =
      id && listed.status === 'failed' && !listed.date_paid_gmt
        ? await moveUnpaid(shop.rest, listed, 'pending')
        : await finishMove(shop.rest, listed);
    const [report, seen] = [
      reportOf(order),
      `${order.status} ${order.date_paid_gmt} ${order.refunds.map((each) => each.id)}`,
    ];
    if (!id || report.state === 'open' || this.#recorded.get(order.id) === seen) return;
    const isPaid = report.state === 'paid';
    await desk.record({ id, report, isCancelled: !isPaid && isCancelled(order) });
    // News without a report has the payment looked at closely.
    if (isPaid && (isCancelled(order) || order.refunds.length > 0 || this.#recorded.has(order.id)))
      await desk.record({ id });
    this.#recorded.set(order.id, seen);
  }
}
