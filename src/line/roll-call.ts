import { QUICK_PLACES } from '../contract/roll-call.ts';
import type { Sale } from '../sales/sale.ts';
import { waitersPollSeconds } from '../sales/status.ts';
import { canServe, type Supply, type Waiter } from './choosing.ts';
import type { LineHead } from './head.ts';

/** Many of those asked are usually absent, so more are asked than there are units. */
const ASKED_PER_UNIT = 4;
const ASKED_AT_LEAST = 20;

/** A roll call outlasts two polls of the status, and a CDN's copy of it. So the speed of an answer decides nothing. */
export const rollCallMs = (sale: Sale) => (2 * waitersPollSeconds(sale) + 2) * 1000;
/** However slowly answers come, the absent hold the line up no longer than this. */
export const LONGEST_ROLL_CALL_MS = 600_000;

/** A crowd of any size is asked to poll about this often in all, up to the longest pause. */
const CROWDS_POLLS_PER_SECOND = 2000;
const LONGEST_POLL_SECONDS = 300;

/** It follows the entries ever made, so it never falls, and no waiter can be in a longer pause than the present one. */
export function slowPollSecondsOf(sale: Sale, { entries }: LineHead): number | undefined {
  const seconds = Math.min(LONGEST_POLL_SECONDS, Math.floor(entries / CROWDS_POLLS_PER_SECOND));
  return sale.entry === 'room' && seconds > Math.max(2, waitersPollSeconds(sale)) ? seconds : undefined;
}

/** For each item, the highest place that is asked. */
export type Reach = Record<number, number>;

export const isReached = (reach: Reach, { lines, place }: Waiter) =>
  lines.length > 0 && lines.every(({ item }) => place <= (reach[item] ?? 0));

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

/** The places up to `upTo` have been asked since `since`. Those who poll seldom may not hear before `heardBy`. */
interface Step {
  upTo: number;
  since: number;
  heardBy: number;
}

/** Remembers since when each place has been asked. It lives in memory, and starts again if it is lost. */
export class RollCall {
  /** Each item's steps rise in both place and time. */
  readonly #steps = new Map<number, Step[]>();
  /** Before this, even the first in line may not know their place, and so may still poll seldom. */
  #placesKnownBy: number | undefined;

  /** Call this once the status shows the reach. `slowPauseMs` is the longest pause of those who poll seldom. */
  publish(reach: Reach, now: number, slowPauseMs: number): void {
    this.#placesKnownBy ??= now + slowPauseMs;
    for (const item of this.#steps.keys()) if (!reach[item]) this.#steps.delete(item);
    for (const [key, upTo] of Object.entries(reach)) {
      const steps = this.#steps.get(Number(key)) ?? [];
      const { since, heardBy } = steps.find((step) => step.upTo >= upTo) ?? { since: now, heardBy: now + slowPauseMs };
      const below = steps.filter((step) => step.upTo < upTo);
      // Steps older than any roll call lasts are all alike, so only the last of them is kept.
      const recent = below.filter((_step, index) => now - (below[index + 1]?.heardBy ?? now) < LONGEST_ROLL_CALL_MS);
      this.#steps.set(Number(key), [...recent, { upTo, since, heardBy }]);
    }
  }

  restart(): void {
    this.#steps.clear();
    this.#placesKnownBy = undefined;
  }

  /** Says whether the waiter could hear by this time that they are asked, and has been asked ever since. */
  hasAskedSince({ lines, place }: Waiter, time: number): boolean {
    const pollsOften = place <= QUICK_PLACES && (this.#placesKnownBy ?? Infinity) <= time;
    return lines.every(({ item }) => {
      const step = this.#steps.get(item)?.find(({ upTo }) => place <= upTo);
      return step !== undefined && (pollsOften ? step.since : step.heardBy) <= time;
    });
  }
}
