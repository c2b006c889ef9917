import { LRUCache } from 'lru-cache';

const BUYERS_IN_A_CROWD = 2000;
const POLLS_PER_SECOND_OF_A_CROWD = 1000;
/** A crowd is asked to be quiet, so it cannot be seen to leave. It is taken to stay this long. */
const CROWD_STAYS_MS = 900_000;
const MAX_SALES = 100;

interface Visitors {
  buyerTags: Set<string>;
  countedSince: number;
  crowdedUntil: number;
}

/** Notices which sales have a large crowd at this node. Behind a cache, only signed-in buyers can be seen. */
export class Crowds {
  readonly #sales = new LRUCache<string, Visitors>({
    max: MAX_SALES,
    memoMethod: () => ({ buyerTags: new Set(), countedSince: 0, crowdedUntil: 0 }),
  });

  noteBuyer(saleId: string, buyerTag: string, now: number): void {
    const visitors = this.#sales.memo(saleId);
    if (visitors.buyerTags.size >= BUYERS_IN_A_CROWD) visitors.crowdedUntil = now + CROWD_STAYS_MS;
    if (visitors.buyerTags.size >= BUYERS_IN_A_CROWD || now - visitors.countedSince > CROWD_STAYS_MS) {
      Object.assign(visitors, { buyerTags: new Set(), countedSince: now });
    }
    visitors.buyerTags.add(buyerTag);
  }

  notePolls(saleId: string, polls: number, overMs: number, now: number): void {
    if (polls * 1000 > POLLS_PER_SECOND_OF_A_CROWD * overMs)
      this.#sales.memo(saleId).crowdedUntil = now + CROWD_STAYS_MS;
  }

  isCrowded(saleId: string, waiting: number, now: number): boolean {
    return waiting >= BUYERS_IN_A_CROWD || now < (this.#sales.peek(saleId)?.crowdedUntil ?? 0);
  }
}
