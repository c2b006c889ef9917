// Relies on: `readAhead`, and Node accepting a fixed number of connections in each iteration of the event loop.
// Why: an iteration reads every open connection but accepts only a few, so those who came first shut others out.
// Gain: behind 10,000 bots, the slowest new connection waited 0.6 to 0.7 s in place of 1.9 to 6.1 s.

import type { IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { readAhead } from './read-ahead.ts';

/** An iteration with more requests than this is long enough for a new connection to feel. */
const BUSY_ITERATION_REQUESTS = 1000;
const MAX_DEFERRED_REQUESTS = 20_000;

/**
 * When a busy iteration leaves connections unaccepted, further requests on old connections are deferred. That makes the
 * iterations short, until every new connection is in, or as many have come in as there are requests waiting.
 */
export class AcceptPriority {
  readonly #acceptsPerIteration: number;
  readonly #deferrablePaths: RegExp;
  readonly #deferred: (() => void)[] = [];
  #iteration: { requests: number; accepted: number } | undefined;
  #wasBusy = false;
  #isDeferring = false;
  #acceptedWhileDeferring = 0;

  constructor(acceptsPerIteration: number, deferrablePaths: RegExp) {
    this.#acceptsPerIteration = acceptsPerIteration;
    this.#deferrablePaths = deferrablePaths;
  }

  onConnection(socket: Socket): void {
    this.#thisIteration().accepted++;
    // The event loop would not read this socket until two iterations from now.
    if (this.#wasBusy) readAhead(socket);
  }

  /** Counts the request, and says whether it has to be passed to `defer`. */
  mustDefer({ socket, url = '' }: IncomingMessage): boolean {
    this.#thisIteration().requests++;
    const hasRoom = this.#deferred.length < MAX_DEFERRED_REQUESTS;
    return this.#isDeferring && hasRoom && socket.bytesWritten > 0 && this.#deferrablePaths.test(url);
  }

  defer({ socket }: IncomingMessage, serve: () => void): void {
    // A client that has hung up meanwhile has no address to be limited by, and could not be told of a win.
    this.#deferred.push(() => socket.writable && serve());
  }

  #thisIteration() {
    if (this.#iteration) return this.#iteration;
    const iteration = { requests: 0, accepted: 0 };
    this.#iteration = iteration;
    setImmediate(() => this.#endIteration(iteration.requests > BUSY_ITERATION_REQUESTS, iteration.accepted));
    return iteration;
  }

  #endIteration(wasBusy: boolean, accepted: number): void {
    this.#iteration = undefined;
    this.#wasBusy = wasBusy;
    this.#acceptedWhileDeferring = this.#isDeferring ? this.#acceptedWhileDeferring + accepted : 0;
    const newConnectionsGoFirst = this.#isDeferring ? this.#acceptedWhileDeferring < this.#deferred.length : wasBusy;
    this.#isDeferring = newConnectionsGoFirst && accepted >= this.#acceptsPerIteration;
    // The next iteration must be ended even if nothing happens in it.
    if (this.#isDeferring) this.#thisIteration();
    // Each gets an immediate of its own, so that promises settle between them as they do between reads.
    else for (const serve of this.#deferred.splice(0)) setImmediate(serve);
  }
}
