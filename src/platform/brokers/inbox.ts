import { setImmediate } from 'node:timers/promises';
import { MAX_MESSAGES_PER_BATCH } from './adapter.ts';

const WAIT_MS = 1000;

/** Turns a client that pushes messages into one that is asked for a batch. The client bounds what it pushes. */
export class Inbox<Item> {
  readonly #items: Item[] = [];
  #fault: Error | undefined;
  #wake = () => {};

  get size(): number {
    return this.#items.length;
  }

  add(item: Item): void {
    this.#items.push(item);
    this.#wake();
  }

  readonly fail = (fault?: Error): void => {
    this.#fault ??= fault ?? new Error('The connection has ended.');
    this.#wake();
  };

  async take(): Promise<Item[]> {
    if (this.#items.length === 0 && !this.#fault) {
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, WAIT_MS);
        this.#wake = () => resolve(clearTimeout(timer));
      });
      await setImmediate();
    }
    if (this.#fault) throw this.#fault;
    return this.#items.splice(0, MAX_MESSAGES_PER_BATCH);
  }
}
