const TICK_MS = 20;
/** A burst that clears within this time is served whole. */
const PATIENCE_MS = 700;
const RECOVERY_MS = 2000;
export const MAX_RETRY_AFTER_SECONDS = 5;
/** Those who were shed come back within this time, the client's jitter included, and meet no new patience. */
const RETURN_MS = (MAX_RETRY_AFTER_SECONDS + 2) * 1000;
/** One long round alone is a pause of the machine, unless this many checks come late in it. */
const CROWD = 1000;
/** Shedding so few would not shorten a round: it is long for another reason. */
const FEW = 64;
/** Harmless to any process: its default is to be ignored. */
const END_ROUND = 'SIGURG';
const ignore = () => {};

export interface Replies {
  /** Settles the calls that the stores have answered, without waiting for the event loop to get to them. */
  take(): void;
  /** In requests. Sooner keeps fewer of them in the heap; later makes larger batches. */
  every: number;
}

/**
 * Times the event loop's rounds over its waiting input. Once they have stayed long for a while, each round does
 * `maxRoundMs` of work and refuses the rest, so the process goes on selling and a payment is never far back in line.
 */
export class Pressure {
  readonly #longRoundMs: number;
  readonly #timer = setInterval(() => this.#tick(), TICK_MS).unref();
  readonly #replies: Replies;
  #requestsInRound = 0;
  #isRoundEnding = false;
  #tickAt = Date.now();
  #calmAt = this.#tickAt;
  #strainedAt = -Infinity;
  #lateChecks = 0;

  constructor(maxRoundMs: number, replies: Replies) {
    this.#replies = replies;
    this.#longRoundMs = TICK_MS + maxRoundMs;
    process.on(END_ROUND, ignore);
  }

  /** Work that can wait should. */
  isHigh(now: number): boolean {
    return now - this.#strainedAt < RECOVERY_MS;
  }

  /** For every request. The stores' replies, timers and new connections must not wait for the whole crowd. */
  betweenRequests(now: number): void {
    if (now - this.#tickAt > TICK_MS && !this.#isRoundEnding) this.#endRound();
    if (this.#requestsInRound === 0) setImmediate(() => (this.#requestsInRound = 0));
    if (++this.#requestsInRound % this.#replies.every === 0) this.#replies.take();
  }

  mustShed(now: number): boolean {
    if (now - this.#tickAt <= this.#longRoundMs) return false;
    // No tick comes while a crowd is being read, so this cannot wait for one.
    const isPatient = now - this.#calmAt <= PATIENCE_MS && now - this.#strainedAt > RETURN_MS;
    if (++this.#lateChecks > CROWD && !isPatient) this.#strainedAt = now;
    return this.#lateChecks > FEW && this.isHigh(now);
  }

  close(): void {
    clearInterval(this.#timer);
    process.off(END_ROUND, ignore);
  }

  /**
   * While over 1,024 sockets are ready, libuv polls up to 48 times, for seconds, before it runs a timer or reads a new
   * connection. It stops at a signal, so we send ourselves one, which queues behind the sockets that are ready now.
   */
  #endRound(): void {
    this.#isRoundEnding = true;
    if (process.platform !== 'win32') process.kill(process.pid, END_ROUND);
  }

  #tick(): void {
    const now = Date.now();
    const wasCalm = this.#calmAt === this.#tickAt;
    if (now - this.#tickAt <= this.#longRoundMs) this.#calmAt = now;
    else if (this.isHigh(now) || (!wasCalm && now - this.#calmAt > PATIENCE_MS)) this.#strainedAt = now;
    this.#tickAt = now;
    this.#lateChecks = 0;
    this.#isRoundEnding = false;
  }
}
