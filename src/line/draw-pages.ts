import { LRUCache } from 'lru-cache';
import { DRAW_HASH_LENGTH } from '../contract/line.ts';
import type { LineCopies } from './line-copies.ts';
import type { LineQueries } from './queries.ts';

export const ENTRANTS_PER_PAGE = 1000;
/** The largest draw has this many pages, which take 30 MB. */
const MAX_PAGES = 2000;
/** An entrant takes this many characters of JSON, with its quotation marks and a comma. */
const WIDTH = DRAW_HASH_LENGTH + 3;

interface Page {
  json: string;
  excluded: [index: number, entrant: string][];
}

/** Serves the public order of a draw. It never changes, so each page is read from SQL once, however many ask for it. */
export class DrawPages {
  readonly #copies: LineCopies;
  readonly #pages: LRUCache<string, Page, { saleId: string; entries: Int32Array }>;

  constructor(bulkQueries: LineQueries, copies: LineCopies) {
    this.#copies = copies;
    this.#pages = new LRUCache({
      max: MAX_PAGES,
      ignoreFetchAbort: true,
      async fetchMethod(_key, _stale, { context: { saleId, entries } }) {
        const byNumber = new Map(
          (await bulkQueries.readEntries(saleId, [...entries])).map((entry) => [entry.entry, entry]),
        );
        const inOrder = [...entries].flatMap((entry) => byNumber.get(entry) ?? []);
        return {
          json: inOrder.map(({ entrant }) => `"${entrant}",`).join(''),
          excluded: inOrder.flatMap(({ entrant, state }, index): Page['excluded'] =>
            state === 'excluded' ? [[index, entrant]] : [],
          ),
        };
      },
    });
  }

  /** Gives a DrawPage as JSON. A page that begins anywhere is cut from the two whole ones that it lies across. */
  async read(saleId: string, drawKey: string, from: number): Promise<{ total: number; json: string }> {
    const { drawn = new Int32Array() } = await this.#copies.drawn(saleId, drawKey);
    const end = Math.min(drawn.length, from + ENTRANTS_PER_PAGE);
    let entrants = '';
    const excluded: string[] = [];
    for (let first = from - (from % ENTRANTS_PER_PAGE); first < end; first += ENTRANTS_PER_PAGE) {
      const context = { saleId, entries: drawn.subarray(first, first + ENTRANTS_PER_PAGE) };
      const page = await this.#pages.forceFetch(`${drawKey} ${first}`, { context });
      entrants += page.json.slice(Math.max(0, from - first) * WIDTH, (end - first) * WIDTH);
      for (const [index, entrant] of page.excluded)
        if (first + index >= from && first + index < end) excluded.push(entrant);
    }
    const json = `{"total":${drawn.length},"entrants":[${entrants.slice(0, -1)}],"excluded":${JSON.stringify(excluded)}}`;
    return { total: drawn.length, json };
  }

  clear(): void {
    this.#pages.clear();
  }
}
