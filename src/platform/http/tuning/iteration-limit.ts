// Relies on: libuv ending its polling for input when a signal arrives. Windows has no such signal.
// Why: while over 1,024 sockets are ready, libuv polls up to 48 times before it runs a timer or reads a new connection.
// Gain: behind 10,000 busy connections, a payment on a new connection took three seconds, and now takes under one.

import { Ticker } from '../ticker.ts';

const MAX_ITERATION_MS = 20;
/** This signal is harmless to any process, because its default is to be ignored. */
const SIGNAL = 'SIGURG';
const ignore = () => {};

/** Makes a busy event loop go on to its timers and new connections once it has read the sockets that are ready now. */
export class IterationLimit {
  readonly #ticker = new Ticker(MAX_ITERATION_MS, () => this.#tick());
  #tickAt = Date.now();
  #hasSignalled = false;

  constructor() {
    process.on(SIGNAL, ignore);
  }

  onRequest(now: number): void {
    if (this.#ticker.wake()) this.#tick();
    if (this.#hasSignalled || now - this.#tickAt <= MAX_ITERATION_MS) return;
    this.#hasSignalled = true;
    if (process.platform !== 'win32') process.kill(process.pid, SIGNAL);
  }

  close(): void {
    this.#ticker.stop();
    process.off(SIGNAL, ignore);
  }

  #tick(): void {
    this.#tickAt = Date.now();
    this.#hasSignalled = false;
  }
}
