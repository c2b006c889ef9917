import { createHistogram } from 'node:perf_hooks';

const TICK_MS = 5;

/** Wakes any number of sleepers from one timer. Node keeps a list for each length of wait, and here all differ. */
export class Timers {
  isStopped = false;
  /** Records how late each sleeper was woken, which is the rehearsal's own delay and not the server's. */
  readonly lagMs = createHistogram();
  readonly #sleepers = new Map<number, ((dueAt: number) => void)[]>();
  readonly #timer = setInterval(() => this.#wake(), TICK_MS);
  #tick = Math.floor(performance.now() / TICK_MS);

  /** Resolves at a time of `performance.now()`, or at once after `stop`. It gives the time at which it was due. */
  until(time: number): Promise<number> {
    if (this.isStopped) return Promise.resolve(time);
    const tick = Math.max(this.#tick + 1, Math.ceil(time / TICK_MS));
    return new Promise((wake) => {
      const others = this.#sleepers.get(tick);
      if (others) others.push(wake);
      else this.#sleepers.set(tick, [wake]);
    });
  }

  stop(): void {
    this.isStopped = true;
    clearInterval(this.#timer);
    for (const sleepers of this.#sleepers.values()) for (const wake of sleepers) wake(0);
    this.#sleepers.clear();
  }

  #wake(): void {
    for (const now = performance.now(); (this.#tick + 1) * TICK_MS <= now; this.#sleepers.delete(this.#tick)) {
      const dueAt = ++this.#tick * TICK_MS;
      for (const wake of this.#sleepers.get(this.#tick) ?? []) {
        this.lagMs.record(Math.max(1, Math.round(now - dueAt)));
        wake(dueAt);
      }
    }
  }
}
