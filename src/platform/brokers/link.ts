import type { Breaker } from '../breaker.ts';
import { messageOf, Outage } from '../errors.ts';

/** Some clients wait for ever on a server that has stopped answering. */
const DEADLINE_MS = 20_000;
const CLOSE_DEADLINE_MS = 2000;

function within<Result>(ms: number, work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error('No answer in time.')), ms).unref();
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** Opens a connection when it is needed, and again after any failure. Its calls fail with Outage. */
export class ReconnectingLink<Connection extends { close(): Promise<unknown> }> {
  readonly #open: () => Promise<Connection>;
  readonly #breaker: Breaker;
  #connection: Promise<Connection> | undefined;

  constructor(open: () => Promise<Connection>, breaker: Breaker) {
    this.#open = open;
    this.#breaker = breaker;
  }

  use<Result>(work: (connection: Connection) => Promise<Result>): Promise<Result> {
    return this.#breaker.run(async () => {
      this.#connection ??= this.#open();
      const connection = this.#connection;
      try {
        return await within(DEADLINE_MS, connection.then(work));
      } catch (error) {
        if (this.#connection === connection) void this.close();
        throw new Outage(`${this.#breaker.name}: ${messageOf(error)}`);
      }
    });
  }

  async close(): Promise<void> {
    const closing = this.#connection?.then((connection) => connection.close());
    this.#connection = undefined;
    if (closing) await within(CLOSE_DEADLINE_MS, closing).catch(() => {});
  }
}
