import { withTicket } from '../connector/addresses.ts';
import { SiteCheck } from '../connector/check.ts';
import { SiteKeys, ticketFor } from '../connector/signatures.ts';
import { Refused, refuse } from '../contract/refusals.ts';
import type { SiteDocument } from '../contract/site.ts';
import { ownAddress, type SiteRules } from '../contract/site-rules.ts';
import type { Chance } from '../platform/chance.ts';
import { hmacWith } from '../platform/hmac.ts';
import type { Catalog } from '../sales/catalog.ts';
import type { SaleEditor } from '../sales/editor.ts';
import type { Sale, SiteTerms } from '../sales/sale.ts';
import { documentOf, isSite, readSite, type SiteSale } from './read-site.ts';

export const NO_SUCH_SITE = new Refused(refuse('not_found', 'There is no such site.'));

/** Holds one edition of a site, ready to serve. */
export interface Site {
  sale: SiteSale;
  rules: SiteRules;
  keys: SiteKeys;
  check: SiteCheck;
}

interface Parts {
  catalog: Catalog;
  editor: SaleEditor;
  chance: Chance;
  publicUrl(): string;
}

/** Gives the site's own address with a ticket. */
export const wayIn = ({ rules, keys }: Site, to: string | null | undefined, trip: string, expiresAt: number) =>
  withTicket(ownAddress(rules.origins, to), ticketFor(keys, trip, expiresAt));

export class Sites {
  readonly #parts: Parts;
  // Each edition of a sale is a new object, so an edit shows at once.
  readonly #ready = new WeakMap<Sale, Site>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  peek(id: string): Site | undefined {
    const sale = this.#parts.catalog.peek(id)?.sale;
    return isSite(sale) ? this.#prepare(sale) : undefined;
  }

  async find(id: string): Promise<Site> {
    const sale = (await this.#parts.catalog.get(id))?.sale;
    if (!isSite(sale)) throw NO_SUCH_SITE;
    return this.#prepare(sale);
  }

  save(id: string, document: SiteDocument) {
    return this.#parts.editor.rewrite(id, async (before) => ({
      terms: readSite(document, before?.site ?? { keys: [this.#newKey()], isOpenToAll: false }),
      items: [],
    }));
  }

  change(id: string, changesTo: (site: SiteTerms) => Partial<SiteTerms>) {
    return this.#parts.editor.rewrite(id, async (before) => {
      if (!isSite(before)) throw NO_SUCH_SITE;
      const site = { ...before.site, ...changesTo(before.site) };
      return { terms: readSite(documentOf({ ...before, site }), site), items: [] };
    });
  }

  /** The key before the new one goes on working, until the next change. */
  changeKey(id: string) {
    return this.change(id, ({ keys }) => ({ keys: [this.#newKey(), ...keys.slice(0, 1)] }));
  }

  #newKey(): string {
    return `site_${this.#parts.chance.hex(32)}`;
  }

  #prepare(sale: SiteSale): Site {
    let site = this.#ready.get(sale);
    if (!site) {
      const { keys: secrets, admitPerMinute: _rate, ...terms } = sale.site;
      const keys = new SiteKeys(secrets, (key) => hmacWith(key, 'hex'));
      const rules = { ...terms, closesAt: sale.closesAt, publicUrl: this.#parts.publicUrl() };
      site = { sale, rules, keys, check: new SiteCheck(sale.id, keys) };
      this.#ready.set(sale, site);
    }
    return site;
  }
}
