import { canServe, type Supply, type Waiter } from './choosing.ts';

/** Many of those asked are usually absent, so more are asked than there are units. */
const ASKED_PER_UNIT = 4;
const ASKED_AT_LEAST = 20;
const OLDEST_STEP_MS = 60_000;

/** For each item, the highest place that is asked. */
export type Reach = Record<number, number>;

export function extendReach(reach: Reach, { lines, place }: Pick<Waiter, 'lines' | 'place'>): void {
  for (const { item } of lines) reach[item] = Math.max(reach[item] ?? 0, place);
}

/** Asks the first waiters who could be served. Each who proves absent makes room for two more. */
export function whomToAsk(supply: Supply, waiters: Iterable<Waiter>, isAbsent: (waiter: Waiter) => boolean): Reach {
  const reach: Reach = {};
  const room = supply.byItem.map((units) => (units > 0 ? units * ASKED_PER_UNIT + ASKED_AT_LEAST : 0));
  let itemsWithRoom = supply.inAll > 0 ? room.filter(Boolean).length : 0;
  for (const waiter of waiters) {
    if (itemsWithRoom === 0) break;
    if (!canServe(supply, waiter.lines)) continue;
    const open = waiter.lines.filter(({ item }) => room[item]);
    if (open.length === 0) continue;
    extendReach(reach, waiter);
    const change = isAbsent(waiter) ? 1 : -1;
    for (const { item } of open) {
      room[item] = (room[item] ?? 0) + change;
      if (room[item] === 0) itemsWithRoom--;
    }
  }
  return reach;
}

/** Remembers since when each place has been asked. It lives in memory, and starts again if it is lost. */
export class RollCall {
  /** Each item's steps rise in both place and time. */
  readonly #steps = new Map<number, { upTo: number; since: number }[]>();

  /** Call this once the status shows the reach. */
  publish(reach: Reach, now: number): void {
    for (const item of this.#steps.keys()) if (!reach[item]) this.#steps.delete(item);
    for (const [key, upTo] of Object.entries(reach)) {
      const steps = this.#steps.get(Number(key)) ?? [];
      const covering = steps.find((step) => step.upTo >= upTo);
      const below = steps.filter((step) => step.upTo < upTo);
      // Steps older than any roll call lasts are all alike, so only the last of them is kept.
      const recent = below.filter((_step, index) => now - (below[index + 1]?.since ?? now) < OLDEST_STEP_MS);
      this.#steps.set(Number(key), [...recent, { upTo, since: covering?.since ?? now }]);
    }
  }

  restart(): void {
    this.#steps.clear();
  }

  /** Says whether the waiter has been asked without a break since this time. */
  hasAskedSince({ lines, place }: Waiter, time: number): boolean {
    return lines.every(({ item }) => this.#steps.get(item)?.some((step) => place <= step.upTo && step.since <= time));
  }
}
