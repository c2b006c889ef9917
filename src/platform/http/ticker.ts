const RESTS_AFTER_MS = 3000;

/** Ticks for as long as requests come. Fifty ticks a second would be most of what an idle process does. */
export class Ticker {
  readonly #everyMs: number;
  readonly #tick: () => void;
  #timer: NodeJS.Timeout | undefined;
  #idleTicks = 0;

  constructor(everyMs: number, tick: () => void) {
    this.#everyMs = everyMs;
    this.#tick = tick;
  }

  /** Call this for each request. It returns true if the ticker had been resting. */
  wake(): boolean {
    this.#idleTicks = 0;
    if (this.#timer) return false;
    this.#timer = setInterval(() => {
      this.#tick();
      if (++this.#idleTicks * this.#everyMs > RESTS_AFTER_MS) this.stop();
    }, this.#everyMs).unref();
    return true;
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#timer = undefined;
  }
}
