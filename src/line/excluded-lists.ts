import { LRUCache } from 'lru-cache';
import type { Exclusions } from '../contract/views.ts';
import { exclusionsHashOf } from './draw.ts';
import type { LineQueries } from './queries.ts';

const MAX_LISTS = 20;

type Parts = { exclusionsHash: string | undefined; byInitial: Map<string, string[]> };

/** Serves the public list of who is excluded, in parts that are small enough for a phone. Each list is read from SQL once. */
export class ExcludedLists {
  readonly #lists: LRUCache<string, Parts, string>;

  constructor(bulkQueries: LineQueries) {
    this.#lists = new LRUCache({
      max: MAX_LISTS,
      ignoreFetchAbort: true,
      async fetchMethod(_hash, _stale, { context: saleId }) {
        const entrants = await bulkQueries.listExcluded(saleId);
        const byInitial = new Map<string, string[]>();
        for (const entrant of entrants) {
          const initial = entrant.charAt(0);
          if (!byInitial.get(initial)?.push(entrant)) byInitial.set(initial, [entrant]);
        }
        return { exclusionsHash: exclusionsHashOf(entrants), byInitial };
      },
    });
  }

  /** `publishedHash` is the one in the status. The answer has its own, which differs if the list has changed since. */
  async read(saleId: string, publishedHash: string | undefined, initial: string): Promise<Exclusions> {
    if (!publishedHash) return { entrants: [] };
    const { exclusionsHash, byInitial } = await this.#lists.forceFetch(publishedHash, { context: saleId });
    if (exclusionsHash !== publishedHash) this.#lists.delete(publishedHash);
    return { exclusionsHash, entrants: byInitial.get(initial) ?? [] };
  }
}
