const TICK_MS = 20;
/** A burst that clears within this time is served whole. */
const PATIENCE_MS = 700;
const RECOVERY_MS = 2000;
export const MAX_RETRY_AFTER_SECONDS = 5;
/** Those who were shed come back within this time, the client's jitter included, and meet no new patience. */
const RETURN_MS = (MAX_RETRY_AFTER_SECONDS + 2) * 1000;
/** One long turn alone is a pause of the machine, unless this many checks come late in it. */
const CROWD = 1000;
/** Shedding so few would not shorten a turn: it is long for another reason. */
const FEW = 64;

/**
 * Watches the event loop. Once its turns have stayed long for a while, each turn does `maxTurnMs` of work and
 * refuses the rest of what is waiting, so the process goes on selling and a payment is never far back in line.
 */
export class Pressure {
  readonly #longTurnMs: number;
  readonly #timer = setInterval(() => this.#tick(), TICK_MS).unref();
  #tickAt = Date.now();
  #calmAt = this.#tickAt;
  #strainedAt = -Infinity;
  #lateChecks = 0;

  constructor(maxTurnMs: number) {
    this.#longTurnMs = TICK_MS + maxTurnMs;
  }

  /** Work that can wait should. */
  isHigh(now: number): boolean {
    return now - this.#strainedAt < RECOVERY_MS;
  }

  mustShed(now: number): boolean {
    if (now - this.#tickAt <= this.#longTurnMs) return false;
    // No tick comes while a crowd is being read, so this cannot wait for one.
    const isPatient = now - this.#calmAt <= PATIENCE_MS && now - this.#strainedAt > RETURN_MS;
    if (++this.#lateChecks > CROWD && !isPatient) this.#strainedAt = now;
    return this.#lateChecks > FEW && this.isHigh(now);
  }

  close(): void {
    clearInterval(this.#timer);
  }

  #tick(): void {
    const now = Date.now();
    const wasCalm = this.#calmAt === this.#tickAt;
    if (now - this.#tickAt <= this.#longTurnMs) this.#calmAt = now;
    else if (this.isHigh(now) || (!wasCalm && now - this.#calmAt > PATIENCE_MS)) this.#strainedAt = now;
    this.#tickAt = now;
    this.#lateChecks = 0;
  }
}
