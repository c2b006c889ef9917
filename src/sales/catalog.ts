import { BloomFilter, hash32 } from '../platform/bloom.ts';
import { Cache, type HotKey } from '../platform/cache/cache.ts';
import type { SharedCache } from '../platform/cache/shared-cache.ts';
import type { Clock } from '../platform/clock.ts';
import type { SaleQueries } from './queries.ts';
import { type CachedSale, itemsOnOffer, type Sale } from './sale.ts';
import { viewPublicSale } from './views.ts';

/** Sales are never deleted, so their number serves as the edition. */
interface Directory {
  edition: number;
  hashes: number[];
}

const ALL = 'all';

/** Every request finds its sale here. A filter stops ids that no sale has, before any store is asked. */
export class Catalog {
  readonly #sales: Cache<Sale, CachedSale>;
  readonly #directory: Cache<Directory, BloomFilter>;
  readonly #queries: SaleQueries;
  hotKeys: HotKey[] = [];
  /** Counts the edits made through this node, so that its lists of sales can follow them at once. */
  edits = 0;

  constructor(queries: SaleQueries, shared: SharedCache | undefined, clock: Clock) {
    this.#queries = queries;
    this.#sales = new Cache({ name: 'sale', shared, clock, load: queries.readSale, prepare: list });
    this.#directory = new Cache({
      name: 'directory',
      shared,
      clock,
      load: () => this.#loadDirectory(),
      prepare: toFilter,
    });
  }

  /** This and `get` are for buyers, so they know nothing of drafts. */
  peek(id: string): CachedSale | undefined {
    return unlessDraft(this.#sales.peek(id));
  }

  async get(id: string): Promise<CachedSale | undefined> {
    return unlessDraft(await this.getEvenIfDraft(id));
  }

  async getEvenIfDraft(id: string): Promise<CachedSale | undefined> {
    const cached = this.#sales.peek(id);
    if (cached) return cached;
    const directory = await this.#directory.get(ALL);
    return directory?.mayHave(hash32(id)) ? this.#sales.get(id) : undefined;
  }

  /** Says whether this node has the sale in memory, without counting as a read. */
  has(id: string): boolean {
    return this.#sales.has(id);
  }

  async put(sale: Sale, created: boolean): Promise<void> {
    this.edits++;
    await this.#sales.put(sale.id, sale);
    if (created) await this.#directory.put(ALL, await this.#loadDirectory());
  }

  clear(): void {
    this.#sales.clear();
    this.#directory.clear();
  }

  get cacheCounts() {
    return this.#sales.counts;
  }

  pinHottest(): void {
    this.hotKeys = this.#sales.pinHottest();
  }

  async #loadDirectory(): Promise<Directory> {
    const ids = await this.#queries.listSaleIds();
    return { edition: ids.length, hashes: ids.map((id) => hash32(id)) };
  }
}

const unlessDraft = (cached: CachedSale | undefined) => (cached?.sale.draft ? undefined : cached);

function list(sale: Sale): CachedSale {
  return {
    sale,
    itemsBySku: new Map(itemsOnOffer(sale).map((item) => [item.sku, item])),
    publicJson: JSON.stringify(viewPublicSale(sale)),
  };
}

function toFilter({ hashes }: Directory): BloomFilter {
  const filter = new BloomFilter(hashes.length * 4);
  for (const hash of hashes) filter.add(hash);
  return filter;
}
