import type { Clock } from '../clock.ts';
import { Ticker } from './ticker.ts';

const TICK_MS = 20;
/** A burst that clears within this time is served whole. */
const GRACE_MS = 700;
const RECOVERY_MS = 2000;
export const MAX_RETRY_AFTER_SECONDS = 5;
/** Clients that were shed come back within this time, with their jitter, and get no new period of grace. */
const RETURN_MS = (MAX_RETRY_AFTER_SECONDS + 2) * 1000;
/** One long iteration is taken for a pause of the machine, unless this many requests come late in it. */
const LATE_REQUESTS_THAT_MEAN_OVERLOAD = 1000;
/** Shedding so few would not shorten an iteration, which must then be long for another reason. */
const LATE_REQUESTS_ALWAYS_SERVED = 64;

/**
 * Times the iterations of the event loop. Once they have stayed long for a while, each does `maxLagMs` of work and
 * refuses the remaining requests. The process then goes on selling, which an on/off switch would not allow.
 */
export class LoadShedder {
  readonly #longIterationMs: number;
  readonly #ticker = new Ticker(TICK_MS, () => this.#tick());
  readonly #clock: Clock;
  #tickAt: number;
  #calmAt: number;
  #overloadedAt = -Infinity;
  #lateRequests = 0;

  constructor(maxLagMs: number, clock: Clock) {
    this.#clock = clock;
    this.#tickAt = this.#calmAt = clock.elapsed();
    this.#longIterationMs = TICK_MS + maxLagMs;
    this.#ticker.wake();
  }

  onRequest(): void {
    if (this.#ticker.wake()) this.#tickAt = this.#calmAt = this.#clock.elapsed();
  }

  /** While this is true, work that can wait should. */
  isUnderPressure(): boolean {
    return this.#clock.elapsed() - this.#overloadedAt < RECOVERY_MS;
  }

  mustShed(): boolean {
    const now = this.#clock.elapsed();
    if (now - this.#tickAt <= this.#longIterationMs) return false;
    // No timer runs while requests are being read, so overload has to be noticed here too.
    const isInGrace = now - this.#calmAt <= GRACE_MS && now - this.#overloadedAt > RETURN_MS;
    if (++this.#lateRequests > LATE_REQUESTS_THAT_MEAN_OVERLOAD && !isInGrace) this.#overloadedAt = now;
    return this.#lateRequests > LATE_REQUESTS_ALWAYS_SERVED && this.isUnderPressure();
  }

  close(): void {
    this.#ticker.stop();
  }

  #tick(): void {
    const now = this.#clock.elapsed();
    const wasCalm = this.#calmAt === this.#tickAt;
    if (now - this.#tickAt <= this.#longIterationMs) this.#calmAt = now;
    else if (this.isUnderPressure() || (!wasCalm && now - this.#calmAt > GRACE_MS)) this.#overloadedAt = now;
    this.#tickAt = now;
    this.#lateRequests = 0;
  }
}
