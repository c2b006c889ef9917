import { createHistogram, type RecordableHistogram } from 'node:perf_hooks';
import type { Rank } from '../contract/line.ts';
import type { OrderView, StatusView } from '../contract/views.ts';
import type { Kind, Part } from './plan.ts';

export interface Second {
  requests: number;
  refusals: number;
  orders: number;
}

export interface Win {
  order: OrderView;
  kind: Kind;
  /** Sends the same purchase again. */
  repeat(): Promise<OrderView>;
  wasPaid: boolean;
}

/** One person's wait in the line. Its times are the server's. */
export interface Wait {
  wants: Part['wants'];
  rank: Rank;
  /** This is null if no turn came. */
  calledAt: number | null;
  /** The last status that the person followed was from this time. */
  waitedUntil: number;
  /** Two polls in a row, with any answers that they asked for, once got through this much later than they were due. */
  longestDelayMs: number;
  wasAway: boolean;
}

/** Collects what the simulated buyers saw. */
export class Observations {
  readonly seconds: Second[] = [];
  readonly refusals: Record<string, number> = {};
  readonly latency = new Map<string, RecordableHistogram>();
  /** The keys are order ids. */
  readonly wins = new Map<string, Win>();
  readonly waits: Wait[] = [];
  /** Holds every order id that an answer named, whatever its state. */
  readonly orderIds = new Set<string>();
  /** Counts the purchases that got no answer or a 503, and so may have been stored. */
  uncertainPurchases = 0;
  doubleClicksWithTwoOrders = 0;
  joins = 0;
  placesLost = 0;
  losersNotTold = 0;
  unitsPaid = 0;
  /** Counts the requests that got no answer, or a status of 500 or more. */
  errors = 0;
  /** Counts, by their last refusal, the buyers whom retrying did not get through. */
  readonly givenUp: Record<string, number> = {};
  /** These are seconds from the opening. */
  readonly moments: Partial<Record<'mostTaken' | 'allTaken' | 'lastPlaceKnown' | 'lastLoserTold', number>> = {};
  /** The latest status asked for this pause. */
  pollAfterMs = 2000;
  readonly latencyOfAll = createHistogram();
  readonly #startedAt = performance.now();
  readonly #opensAt: number;

  constructor(opensAt: number) {
    this.#opensAt = opensAt;
  }

  get thisSecond(): Second {
    const index = Math.floor((performance.now() - this.#startedAt) / 1000);
    while (this.seconds.length <= index) this.seconds.push({ requests: 0, refusals: 0, orders: 0 });
    return this.seconds[index] as Second;
  }

  answered(step: string, latencyMs: number, status: number | undefined, refusal: string | undefined): void {
    const wholeMs = Math.max(1, Math.round(latencyMs));
    if (!this.latency.has(step)) this.latency.set(step, createHistogram());
    this.latency.get(step)?.record(wholeMs);
    this.latencyOfAll.record(wholeMs);
    if ((status ?? 500) >= 500) this.errors++;
    this.thisSecond.requests++;
    if (!refusal) return;
    this.thisSecond.refusals++;
    this.refusals[refusal] = (this.refusals[refusal] ?? 0) + 1;
  }

  won(win: Win): Win {
    const known = this.wins.get(win.order.id);
    if (known) return known;
    this.wins.set(win.order.id, win);
    this.thisSecond.orders++;
    return win;
  }

  paid(win: Win, wasPaid: boolean, latencyMs: number): void {
    this.answered('payment', latencyMs, 200, undefined);
    if (wasPaid && !win.wasPaid) this.unitsPaid += win.order.quantity ?? 0;
    win.wasPaid ||= wasPaid;
  }

  gaveUp(code: string): void {
    this.givenUp[code] = (this.givenUp[code] ?? 0) + 1;
  }

  mark(moment: keyof Observations['moments']): void {
    this.moments[moment] = Math.round((performance.now() - this.#opensAt) / 100) / 10;
  }

  noteStatus({ items, pollAfterSeconds, percentHeld, percentPaid }: StatusView): void {
    if (this.moments.mostTaken === undefined && percentHeld + percentPaid >= 80) this.mark('mostTaken');
    this.pollAfterMs = pollAfterSeconds * 1000;
    if (this.moments.allTaken === undefined && items.every(({ state }) => state !== 'available')) this.mark('allTaken');
  }

  /** A loser has been told once the status has shown them that their size is sold out. */
  noteLoser(wasTold: boolean): undefined {
    if (wasTold) this.mark('lastLoserTold');
    else this.losersNotTold++;
  }
}
