import { buyerTagOf } from '../admission/buyer-tag.ts';
import type { SignOuts } from '../buyers/sign-outs.ts';
import { ACCOUNT_PREFIX } from '../contract/buyer-ids.ts';
import type { Refusal } from '../contract/refusals.ts';
import { refuse } from '../contract/refusals.ts';
import type { Order } from '../orders/order.ts';
import type { Tags } from '../orders/order-id.ts';
import type { OrderPlacer } from '../orders/placer.ts';
import type { Actor } from '../orders/transitions.ts';
import type { Clock } from '../platform/clock.ts';
import type { Catalog } from '../sales/catalog.ts';
import { findSaleOrDraft } from '../sales/find-sale.ts';
import type { PrivacyQueries } from './queries.ts';
import { isUnfinished } from './sql/erase.ts';

const STILL_NEEDED = refuse('wrong_state', 'The buyer has a hold, or a refund is due. Erase them when that is over.');

export interface EraserParts {
  queries: PrivacyQueries;
  bulkQueries: PrivacyQueries;
  catalog: Catalog;
  placer: OrderPlacer;
  signOuts: SignOuts;
  liveSales(): Promise<{ id: string }[]>;
  clock: Clock;
}

/**
 * Erases personal data. Every step can be repeated, so an erasure that was cut off is finished by asking again. The
 * copies go last, because new ones are made from the orders and the entries.
 */
export class Eraser {
  readonly #parts: EraserParts;

  constructor(parts: EraserParts) {
    this.#parts = parts;
  }

  async eraseBuyer(buyer: string): Promise<Refusal | undefined> {
    const { queries, bulkQueries, signOuts, clock } = this.#parts;
    const buyerTag = buyerTagOf(buyer);
    // It looks again after erasing, because the buyer may have bought or won meanwhile.
    for (;;) {
      const { orders, entries, isBeingRefunded } = await bulkQueries.readBuyer(buyer);
      const unfinished = [...orders.map(({ order }) => order), ...(await this.#liveOrders(buyerTag))].filter(
        isUnfinished,
      );
      if (isBeingRefunded || unfinished.length > 0) return STILL_NEEDED;
      if (orders.length + entries.length === 0) break;
      for (const { saleId, entry } of entries) await queries.eraseEntries(saleId, [entry.entry], clock());
      for (const { saleId, order } of orders) await this.#eraseOrders(saleId, [order], 'operator');
    }
    await queries.stopReminders(buyerTag);
    if (buyer.startsWith(ACCOUNT_PREFIX)) {
      const now = clock();
      await queries.eraseAccount(buyer, now);
      signOuts.note(buyerTag, now);
    }
    await queries.eraseCopies(await bulkQueries.findCopiesOfBuyer(buyer));
    return undefined;
  }

  /** Erases all buyers of the sales that closed before a time. It yields after each transaction. */
  async *eraseSales(closedBefore: number): AsyncGenerator<void> {
    const { queries, bulkQueries, clock } = this.#parts;
    for (const { id, upTo } of await bulkQueries.salesToErase(closedBefore)) {
      for (let page = await bulkQueries.pageNamedEntries(id, 0); page.length > 0; yield) {
        await queries.eraseEntries(id, page, clock());
        page = await bulkQueries.pageNamedEntries(id, page.at(-1) ?? 0);
      }
      for (let page = await bulkQueries.pageNamedOrders(id, 0); page.length > 0; yield) {
        await this.#eraseOrders(id, page, 'clock');
        page = await bulkQueries.pageNamedOrders(id, page.at(-1)?.seq ?? 0);
      }
      for (let copies = await bulkQueries.findCopiesOfSale(id); Object.values(copies).flat().length > 0; yield) {
        await queries.eraseCopies(copies);
        copies = await bulkQueries.findCopiesOfSale(id);
      }
      await queries.finishErasing(id, upTo);
    }
  }

  async #eraseOrders(saleId: string, buyers: Tags[], actor: Actor): Promise<void> {
    const { queries, placer, clock } = this.#parts;
    await placer.follow(saleId, await queries.eraseOrders(saleId, buyers, actor, clock()));
  }

  /** A queued purchase is not in the ledger yet. */
  async #liveOrders(buyerTag: string): Promise<Order[]> {
    const { catalog, placer, liveSales } = this.#parts;
    const orders: Order[] = [];
    for (const { id } of await liveSales())
      orders.push(...(await placer.ordersOf(await findSaleOrDraft(catalog, id), buyerTag)));
    return orders;
  }
}
