import { createHistogram, type RecordableHistogram } from 'node:perf_hooks';
import type { OrderView } from '../contract/views.ts';
import type { Kind } from './plan.ts';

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

/** One person's wait in the line. `until` is measured by `performance.now()`. */
export interface Wait {
  sku: string;
  quantity: number;
  place: number | null;
  until: number;
  /** All turns are equally long, so this also tells in which order they began. It is null if no turn came. */
  turnEndsAt: number | null;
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
  readonly #startedAt = performance.now();

  get thisSecond(): Second {
    const index = Math.floor((performance.now() - this.#startedAt) / 1000);
    while (this.seconds.length <= index) this.seconds.push({ requests: 0, refusals: 0, orders: 0 });
    return this.seconds[index] as Second;
  }

  answered(step: string, latencyMs: number, refusal: string | undefined): void {
    if (!this.latency.has(step)) this.latency.set(step, createHistogram());
    this.latency.get(step)?.record(Math.max(1, Math.round(latencyMs)));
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
}

export const unitsPaid = (wins: Win[]) =>
  wins.reduce((sum, { order, wasPaid }) => sum + (wasPaid ? (order.quantity ?? 0) : 0), 0);
