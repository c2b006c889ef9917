import { LRUCache } from 'lru-cache';
import { Batcher } from '../platform/batcher.ts';
import type { Clock } from '../platform/clock.ts';
import { invariant } from '../platform/errors.ts';
import { LineCopy } from './line-copy.ts';
import type { LineQueries } from './queries.ts';

const MAX_ENTRIES_IN_MEMORY = 8_000_000;
/** An empty line takes as much memory as this many entries. */
const LINE_OVERHEAD = 2000;

/** Keeps this node's copies of the lines. The ledger is read only for what has changed. */
export class LineCopies {
  readonly #queries: LineQueries;
  readonly #copies = new LRUCache<string, LineCopy>({
    maxSize: MAX_ENTRIES_IN_MEMORY,
    sizeCalculation: (copy) => copy.state.head.entries + LINE_OVERHEAD,
  });
  /** All who ask while a line is being read share the next reading. */
  readonly #readings = new Batcher<string, null, LineCopy>(
    { maxBatchSize: Infinity, maxWaiting: 20_000 },
    async (saleId, askers) => Array(askers.length).fill(await this.#read(saleId)),
  );

  readonly #clock: Clock;

  constructor(queries: LineQueries, clock: Clock) {
    this.#clock = clock;
    this.#queries = queries;
  }

  peek(saleId: string): LineCopy | undefined {
    return this.#copies.get(saleId);
  }

  /** Gives a copy with everything that was committed before the call. The sale must have a line. */
  latest(saleId: string): Promise<LineCopy> {
    return this.#readings.add(saleId, null);
  }

  /** Gives a copy that knows the order of a draw that has been made. That order never changes, so it may be old. */
  async drawn(saleId: string, drawKey: string): Promise<LineCopy> {
    const known = this.peek(saleId);
    return known?.drawn && known.state.head.drawKey === drawKey ? known : this.latest(saleId);
  }

  clear(): void {
    this.#copies.clear();
  }

  async #read(saleId: string): Promise<LineCopy> {
    for (let copy = this.#copies.get(saleId); ; ) {
      const changes = await this.#queries.readLineChanges(saleId, copy?.revision ?? 0);
      invariant(changes, `sale ${saleId} has a line`);
      if (copy && !copy.canFollow(changes.state)) {
        copy = undefined;
        continue;
      }
      copy ??= new LineCopy(changes.state, this.#clock);
      await copy.apply(changes);
      if (!changes.isComplete) continue;
      // The cache measures a value only when it is new to it.
      this.#copies.delete(saleId);
      this.#copies.set(saleId, copy);
      return copy;
    }
  }
}
