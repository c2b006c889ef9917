import type { Catalog } from '../catalog/catalog.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Saved } from '../ledger/save-sale.ts';
import type { Desk } from '../purchase/desk.ts';
import type { Clock } from '../runtime/clock.ts';
import { readSaleDocument, type SaleDocument } from '../sale/document.ts';
import { invalid, orThrow, type Refusal } from '../sale/refusals.ts';
import type { ItemTerms } from '../sale/sale.ts';

/** The operator's edits. Each returns once this node sells by the new terms. */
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

  async apply(id: string, document: SaleDocument): Promise<Saved> {
    if ((document.id ?? id) !== id) throw invalid(`id "${document.id}" differs from the sale in the URL.`);
    const { terms, items } = readSaleDocument(document);
    return this.#publish(await this.#ledger.saveSale(id, terms, items, this.#clock()));
  }

  async saveItems(id: string, items: ItemTerms[]): Promise<Saved> {
    return this.#publish(await this.#ledger.saveItems(id, items, this.#clock()));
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
