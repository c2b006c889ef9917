import { invalid, isRefusal, orThrow, type Refusal, Refused, refuse } from '../contract/refusals.ts';
import type { SaleDocument } from '../contract/sale-document.ts';
import type { SaleEdit } from '../contract/sale-edit.ts';
import { formatTime } from '../contract/time.ts';
import { moveAlong } from '../contract/wall-time.ts';
import type { Clock } from '../platform/clock.ts';
import { applyEdit } from './apply-edit.ts';
import type { Catalog } from './catalog.ts';
import type { SaleQueries } from './queries.ts';
import { readSaleDocument } from './read-document.ts';
import type { Terms } from './sale.ts';
import { type ItemTerms, itemsOnOffer, NO_SUCH_SALE, type Sale } from './sale.ts';
import type { Saved } from './sql/save-sale.ts';
import { viewSale } from './views.ts';

/** An edit is made again on the latest sale if another was saved between its read and its write. */
const MAX_EDIT_ATTEMPTS = 10;

export interface EditorParts {
  queries: SaleQueries;
  catalog: Catalog;
  /** Resolves once purchases can be decided by this edition. */
  preheat(sale: Sale): Promise<void>;
  /** Throws a refusal if the sale needs something that this deployment is not set up for. */
  checkSetup(id: string, terms: Terms, items: ItemTerms[]): Promise<void>;
  /** Gives the numbers of the items that any order or entry names. */
  itemsInUse(id: string): Promise<number[]>;
  clock: Clock;
}

/** Makes the operator's changes to sales. Each method returns once this node sells by the new terms. */
export class SaleEditor {
  readonly #parts: EditorParts;
  readonly #queries: SaleQueries;
  readonly #clock: Clock;

  constructor(parts: EditorParts) {
    this.#parts = parts;
    this.#queries = parts.queries;
    this.#clock = parts.clock;
  }

  async apply(id: string, document: SaleDocument): Promise<Saved & { before: Sale | null }> {
    if ((document.id ?? id) !== id) throw invalid(`id "${document.id}" differs from the sale in the URL.`);
    const before = await this.#queries.readSale(id);
    const { terms, items } = await this.#read(id, document, before);
    return { ...(await this.#publish(await this.#queries.saveSale(id, terms, items, this.#clock.now()))), before };
  }

  async edit(id: string, edit: SaleEdit): Promise<Saved & { before: Sale }> {
    const saved = await this.rewrite(id, async (before) => {
      if (!before) throw new Refused(NO_SUCH_SALE);
      const { terms, items } = await this.#read(id, applyEdit(before, edit), before);
      return { terms, items: [...(await this.#removals(before, edit.removedItems ?? [], items)), ...items] };
    });
    return { ...saved, before: saved.before as Sale };
  }

  /** Saves what `change` makes of the stored sale, and asks it again if someone else has saved meanwhile. */
  async rewrite(
    id: string,
    change: (before: Sale | null) => Promise<{ terms: Terms; items: ItemTerms[] }>,
  ): Promise<Saved & { before: Sale | null }> {
    for (let attempt = 1; ; attempt++) {
      const before = await this.#queries.readSale(id);
      const { terms, items } = await change(before);
      const result = await (before
        ? this.#queries.saveEdit(id, before.edition, terms, items, this.#clock.now())
        : this.#queries.saveSale(id, terms, items, this.#clock.now(), 'refuse'));
      const wasOvertaken = isRefusal(result) && result.code === (before ? 'stale' : 'name_taken');
      if (!wasOvertaken || attempt === MAX_EDIT_ATTEMPTS) return { ...(await this.#publish(result)), before };
    }
  }

  /** Throws what saving such a sale would, and saves nothing. */
  async check(id: string, document: SaleDocument): Promise<void> {
    await this.#read(id, document);
  }

  /** Makes a series' sale, or replaces all of one that is still as in `before`. It refuses if someone else was first. */
  async saveSlot(id: string, document: SaleDocument, series: Terms['series'], before: Sale | null): Promise<Saved> {
    const { terms, items } = readSaleDocument(document, null, series);
    if (!terms.draft) await this.#checkSetup(id, terms, items);
    if (!before) return this.#publish(await this.#queries.saveSale(id, terms, items, this.#clock.now(), 'refuse'));
    const kept = new Set(items.map(({ sku }) => sku));
    const removed = await this.#removals(
      before,
      itemsOnOffer(before).flatMap(({ sku }) => (kept.has(sku) ? [] : sku)),
      items,
    );
    return this.#publish(
      await this.#queries.saveEdit(id, before.edition, terms, [...removed, ...items], this.#clock.now()),
    );
  }

  /** The copy closes at the same time of day. It is a draft, because it has none of the original's codes and lists. */
  async copy(original: Sale, id: string, opensAt: number): Promise<Saved> {
    const { paused: _paused, ...document } = viewSale(original);
    const { terms, items } = await this.#read(id, {
      ...document,
      opensAt: formatTime(opensAt),
      closesAt: formatTime(moveAlong(original.closesAt, original.opensAt, opensAt, original.timeZone ?? 'UTC')),
      draft: true,
      archived: false,
    });
    return this.#publish(await this.#queries.saveSale(id, terms, items, this.#clock.now(), 'refuse'));
  }

  /** The items were worked out from `before`, so they are refused if the sale has been edited since. */
  async saveItems(before: Sale, items: ItemTerms[]): Promise<Saved> {
    if (before.site) throw invalid("A site's queue has no items.");
    await this.#checkSetup(before.id, before, items);
    return this.#publish(await this.#queries.saveEdit(before.id, before.edition, null, items, this.#clock.now()));
  }

  async setPaused(id: string, paused: boolean): Promise<Saved> {
    return this.#publish(await this.#queries.setPaused(id, paused, this.#clock.now()));
  }

  /** An order that is made after this check still stops the removal, because its units keep the stock above zero. */
  async #removals(sale: Sale, skus: string[], kept: ItemTerms[]): Promise<ItemTerms[]> {
    if (skus.length === 0) return [];
    const [named, inUse] = [new Set(skus), new Set(await this.#parts.itemsInUse(sale.id))];
    const removed = sale.items.filter(({ sku }) => named.has(sku));
    const used = removed.find(({ item }) => inUse.has(item));
    if (used)
      throw new Refused(refuse('wrong_state', `"${used.name}" is in an order or an entry. Lower its stock instead.`));
    const addedAgain = new Set(kept.map(({ sku }) => sku));
    return removed
      .filter(({ sku }) => !addedAgain.has(sku))
      .map(({ sku, name }) => ({ sku, name, price: 0, stock: 0, limitPerBuyer: 1, isRemoved: true }));
  }

  async #read(id: string, document: SaleDocument, stored?: Sale | null) {
    const { terms, items } = readSaleDocument(document, stored);
    await this.#checkSetup(id, terms, items);
    return { terms, items };
  }

  /** A sale that is over needs nothing any more, and must stay possible to archive. */
  async #checkSetup(id: string, terms: Terms, items: ItemTerms[]): Promise<void> {
    if (terms.closesAt > this.#clock.now()) await this.#parts.checkSetup(id, terms, items);
  }

  async #publish(result: Saved | Refusal): Promise<Saved> {
    const saved = orThrow(result);
    await this.#parts.catalog.put(saved.sale, saved.created);
    await this.#parts.preheat(saved.sale);
    return saved;
  }
}
