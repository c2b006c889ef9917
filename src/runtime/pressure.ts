const TICK_MS = 20;
/** A burst that clears within this time is served whole. */
const PATIENCE_MS = 700;
const RECOVERY_MS = 2000;

/**
 * Watches the event loop. Once its turns have stayed long for a while, each turn does `maxTurnMs` of work and
 * refuses the rest of what is waiting, so the process goes on selling and a payment is never far back in line.
 */
export class Pressure {
  readonly #maxTurnMs: number;
  readonly #timer = setInterval(() => this.#tick(), TICK_MS).unref();
  #tickAt = Date.now();
  #calmAt = this.#tickAt;
  #highUntil = 0;

  constructor(maxTurnMs: number) {
    this.#maxTurnMs = maxTurnMs;
  }

  /** Work that can wait should. */
  isHigh(now: number): boolean {
    return now < this.#highUntil;
  }

  mustShed(now: number): boolean {
    return now < this.#highUntil && now - this.#tickAt > TICK_MS + this.#maxTurnMs;
  }

  close(): void {
    clearInterval(this.#timer);
  }

  #tick(): void {
    const now = Date.now();
    const wasCalm = this.#calmAt === this.#tickAt;
    if (now - this.#tickAt <= TICK_MS + this.#maxTurnMs) this.#calmAt = now;
    // One long turn alone is a pause of the machine, not a crowd.
    else if (this.isHigh(now) || (!wasCalm && now - this.#calmAt > PATIENCE_MS)) this.#highUntil = now + RECOVERY_MS;
    this.#tickAt = now;
  }
}
