import { LRUCache } from 'lru-cache';
import type { Identity } from '../admission/request.ts';
import type { BuyerQueries } from './queries.ts';
import { SIGN_OUTS_PER_PAGE } from './sql/accounts.ts';

const MAX_REMEMBERED = 500_000;
/** A row may be committed this long after its time, or come from a node whose clock is behind. */
const OVERLAP_MS = 60_000;

/** Knows which buyers' older sessions have been ended, so that checking a session needs no store. */
export class SignOuts {
  readonly #queries: BuyerQueries;
  readonly #times = new LRUCache<string, number>({ maxSize: MAX_REMEMBERED, sizeCalculation: () => 1 });
  #readUpTo = 0;

  constructor(queries: BuyerQueries) {
    this.#queries = queries;
  }

  hasEnded({ buyerTag, signedInAt }: Identity): boolean {
    return signedInAt !== undefined && signedInAt < (this.#times.peek(buyerTag) ?? 0);
  }

  note(buyerTag: string, at: number): void {
    this.#times.set(buyerTag, Math.max(at, this.#times.peek(buyerTag) ?? 0));
  }

  /** Reads what other nodes have ended. */
  async follow(now: number): Promise<void> {
    for (let since: number | undefined = this.#readUpTo - OVERLAP_MS; since !== undefined; ) {
      const rows = await this.#queries.listSignOuts(since);
      for (const { buyerTag, at } of rows) this.note(buyerTag, at);
      since = rows[SIGN_OUTS_PER_PAGE - 1]?.at;
    }
    this.#readUpTo = now;
  }
}
