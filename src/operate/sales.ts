import type { Catalog } from '../catalog/catalog.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Saved } from '../ledger/save-sale.ts';
import type { Desk } from '../purchase/desk.ts';
import type { Clock } from '../runtime/clock.ts';
import { readSaleDocument, type SaleDocument } from '../sale/document.ts';
import { applyEdit, type SaleEdit } from '../sale/edits.ts';
import { invalid, isRefusal, orThrow, type Refusal, Refused } from '../sale/refusals.ts';
import { type ItemTerms, NO_SUCH_SALE, type Sale } from '../sale/sale.ts';

/** An edit is made again on the latest sale if another was saved between its read and its write. */
const MAX_EDIT_ATTEMPTS = 10;

/** Makes the operator's changes to sales. Each method returns once this node sells by the new terms. */
export class SaleEditor {
  readonly #ledger: Ledger;
  readonly #catalog: Catalog;
  readonly #desk: Desk;
  readonly #clock: Clock;

  constructor(ledger: Ledger, catalog: Catalog, desk: Desk, clock: Clock) {
    this.#desk = desk;
    this.#ledger = ledger;
    this.#catalog = catalog;
    this.#clock = clock;
  }

  async apply(id: string, document: SaleDocument): Promise<Saved & { before: Sale | null }> {
    if ((document.id ?? id) !== id) throw invalid(`id "${document.id}" differs from the sale in the URL.`);
    const before = await this.#ledger.readSale(id);
    const { terms, items } = readSaleDocument(document, before);
    return { ...(await this.#publish(await this.#ledger.saveSale(id, terms, items, this.#clock()))), before };
  }

  async edit(id: string, edit: SaleEdit): Promise<Saved & { before: Sale }> {
    for (let attempt = 1; ; attempt++) {
      const before = await this.#ledger.readSale(id);
      if (!before) throw new Refused(NO_SUCH_SALE);
      const { terms, items } = readSaleDocument(applyEdit(before, edit), before);
      const result = await this.#ledger.saveEdit(id, before.edition, terms, items, this.#clock());
      const wasOvertaken = isRefusal(result) && result.code === 'stale';
      if (!wasOvertaken || attempt === MAX_EDIT_ATTEMPTS) return { ...(await this.#publish(result)), before };
    }
  }

  /** The items were worked out from `before`, so they are refused if the sale has been edited since. */
  async saveItems(before: Sale, items: ItemTerms[]): Promise<Saved> {
    return this.#publish(await this.#ledger.saveEdit(before.id, before.edition, null, items, this.#clock()));
  }

  async setPaused(id: string, paused: boolean): Promise<Saved> {
    return this.#publish(await this.#ledger.setPaused(id, paused, this.#clock()));
  }

  async #publish(result: Saved | Refusal): Promise<Saved> {
    const saved = orThrow(result);
    await this.#catalog.put(saved.sale, saved.created);
    await this.#desk.preheat(saved.sale);
    return saved;
  }
}
