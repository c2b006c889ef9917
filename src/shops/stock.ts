import { SHOP } from '../contract/own-checkout.ts';
import type { WooCommerce } from '../payments/adapters/woocommerce/provider.ts';
import { readOrder } from '../payments/adapters/woocommerce/shop-order.ts';
import { faultOf } from '../payments/provider.ts';
import type { Clock } from '../platform/clock.ts';
import { Outage } from '../platform/errors.ts';
import { WHEN_WOKEN } from '../platform/scheduler.ts';
import type { Catalog } from '../sales/catalog.ts';
import { itemsOnOffer, type Sale, type Terms } from '../sales/sale.ts';
import type { ShopSyncQueries } from './queries.ts';
import { findOrMakeReserve, returnUnits, setReserve } from './reserve-order.ts';
import { shortageOf } from './shortage.ts';
import type { Reserve } from './sql.ts';

/** A refund may put units back for this long after a sale has closed. */
export const FOLLOWED_AFTER_CLOSING_MS = 180 * 86_400_000;
/** Between edits, a busy sale's reserve only shrinks, which can wait. */
const SPACING_MS = 3000;
/** A call that timed out may land later, and a person may edit the order, so a reserve in use is checked this often. */
const RECHECK_EVERY_MS = 60_000;

export const isSoldInShop = ({ payWith, draft }: Terms) => !draft && (payWith?.includes(SHOP) ?? false);

interface Parts {
  shop: WooCommerce;
  queries: ShopSyncQueries;
  catalog: Catalog;
  clock: Clock;
}

/** Keeps what each sale has on offer or on hold off the shop's count. Each step can be repeated, or cut short anywhere. */
export class Stock {
  readonly #parts: Parts;
  /** Holds the state in which each sale was last found right, and when it is to be looked at again regardless. */
  #seen = new Map<string, { edition: number; version: string; at: number; againAt: number }>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  forget(): void {
    this.#seen.clear();
  }

  async run(): Promise<number> {
    const { queries, catalog, clock } = this.#parts;
    const listed = await queries.listVersions(clock.now() - FOLLOWED_AFTER_CLOSING_MS);
    const ids = new Set(listed.map(({ id }) => id));
    this.#seen = new Map([...this.#seen].filter(([id]) => ids.has(id)));
    let nextAt = WHEN_WOKEN;
    for (const { id, edition, revision, closesAt } of listed) {
      const [seen, now] = [this.#seen.get(id), clock.now()];
      const version = `${edition} ${revision} ${now < closesAt}`;
      const dueAt = seen?.edition !== edition ? now : seen.version === version ? seen.againAt : seen.at + SPACING_MS;
      nextAt = Math.min(nextAt, dueAt, now < closesAt ? closesAt : Infinity);
      const sale = dueAt <= now && (await catalog.getEvenIfDraft(id))?.sale;
      if (!sale || sale.edition < edition) continue;
      const againInMs = await this.#follow(sale, version);
      this.#seen.set(id, { edition, version, at: now, againAt: now + againInMs });
    }
    return nextAt;
  }

  /** Gives the time after which the sale must be looked at again, even if nothing has changed. */
  async #follow(sale: Sale, version: string): Promise<number> {
    const { queries } = this.#parts;
    const stored = (await queries.readReserves([sale.id]))[sale.id];
    if (stored ? stored.isOver && stored.version === version : !isSoldInShop(sale)) return Infinity;
    const reserve = structuredClone(stored) ?? { checked: {}, returned: {} };
    try {
      await this.#bringInLine(sale, reserve);
      Object.assign(reserve, { version, fault: undefined });
    } catch (error) {
      if (error instanceof Outage) throw error;
      Object.assign(reserve, { version: undefined, fault: faultOf(error) });
    }
    if (JSON.stringify(reserve) !== JSON.stringify(stored)) await queries.saveReserve(sale.id, reserve);
    return reserve.fault ? SPACING_MS : reserve.isOver ? Infinity : RECHECK_EVERY_MS;
  }

  async #bringInLine(sale: Sale, reserve: Reserve): Promise<void> {
    const { shop, queries, clock } = this.#parts;
    const isOffered = isSoldInShop(sale) && clock.now() < sale.closesAt;
    const { items, sold } = await queries.readBooks(sale.id);
    const units = new Map(
      items.map((item) => [sale.items[item.item]?.sku ?? '', isOffered ? item.stock : item.sold + item.held]),
    );
    for (const [sku, kept] of sold.flatMap((order) => Object.entries(order.kept)))
      units.set(sku, (units.get(sku) ?? 0) - kept);
    const wanted = new Map([...units].filter(([, count]) => count > 0));
    reserve.isOver = !isOffered && items.every(({ held }) => held === 0);

    const stocks = itemsOnOffer(sale).map(({ sku, stock, item }) => [
      sku,
      isOffered ? stock : (items[item]?.sold ?? 0),
    ]);
    if (JSON.stringify(Object.fromEntries(stocks)) !== JSON.stringify(reserve.checked)) {
      // The shop's own shoppers may have been quicker since the sale was saved.
      reserve.shortage = isOffered ? await shortageOf(shop, itemsOnOffer(sale), reserve.checked) : undefined;
      reserve.checked = Object.fromEntries(stocks);
    }

    let order = reserve.orderId ? await readOrder(shop.rest, reserve.orderId) : null;
    if (!order && wanted.size > 0) {
      order = await findOrMakeReserve(shop, sale);
      reserve.orderId = String(order.id);
      await queries.saveReserve(sale.id, { ...reserve, version: undefined });
    }
    if (order) await setReserve(shop, order, wanted, reserve.isOver);

    // The reserve has grown by these units first, so they are never on the shop's shelf while they are on offer here.
    for (const each of sold.filter(({ isReduced }) => isReduced)) {
      const state = `${each.hasEnded} ${Object.values(each.kept)}`;
      if (reserve.returned[each.orderId] !== state) await returnUnits(shop, each);
      reserve.returned[each.orderId] = state;
    }
  }
}
