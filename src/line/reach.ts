import { covers, type Supply, type Waiter } from './choosing.ts';

/** Many of those asked are absent or will not buy, so more are asked than there are units. */
const ASKED_PER_UNIT = 4;
/** Without these, a last unit would find someone who is there only after several deadlines. */
const ASKED_BESIDES = 20;

/** Gives the last place to ask, by item. */
export type Reach = Record<number, number>;

export function extendReach(reach: Reach, { lines, place }: Pick<Waiter, 'lines' | 'place'>): void {
  for (const { item } of lines) reach[item] = Math.max(reach[item] ?? 0, place);
}

/** Counts one item's entries along the line. */
class Tally {
  readonly #needed: number;
  #asked = 0;
  #answered = 0;
  #absent = 0;

  constructor(needed: number) {
    this.#needed = needed;
  }

  /** Each who has proved absent makes room for one more, until enough have answered. */
  get hasRoom(): boolean {
    return this.#answered < this.#needed && this.#asked < this.#needed + this.#absent;
  }

  add({ state, answeredAt }: Waiter): void {
    if (state === 'away') this.#absent++;
    if (state === 'waiting') this.#asked++;
    if (state === 'waiting' && answeredAt !== null) this.#answered++;
  }
}

/** The reach runs ahead of the unsold units, but no further than the `maxCalls` that can be made before its deadline. */
export function reachFor({ free, unsold, wanted }: Supply, waiters: Iterable<Waiter>, maxCalls: number): Reach {
  const tallies = unsold.map(
    (units, item) => new Tally(wanted[item] ? units * ASKED_PER_UNIT + (free[item] ? ASKED_BESIDES : 0) : 0),
  );
  let itemsWithRoom = tallies.filter(({ hasRoom }) => hasRoom).length;
  let callsLeft = maxCalls;
  const reach: Reach = {};
  for (const waiter of waiters) {
    if (itemsWithRoom === 0 || callsLeft <= 0) break;
    const { lines, state } = waiter;
    if (!lines.every(({ item }) => tallies[item]?.hasRoom) || !covers(unsold, lines)) continue;
    extendReach(reach, waiter);
    for (const tally of lines.map(({ item }) => tallies[item] as Tally)) {
      tally.add(waiter);
      if (!tally.hasRoom) itemsWithRoom--;
    }
    if (state === 'waiting' && covers(free, lines)) callsLeft--;
  }
  return reach;
}
