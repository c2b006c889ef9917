import { randomInt } from 'node:crypto';
import type { AdminClient } from '../client/admin.ts';
import { withRetries } from '../client/retry.ts';

const TOKENS_PER_CALL = 1000;

/** Signs the simulated buyers in, many with one call. */
export class SimulatedTokens {
  readonly #admin: AdminClient;
  /** Each rehearsal has new buyers, because the last one's bots are still under suspicion. */
  readonly #first = randomInt(2 ** 19) * 1_001_000;
  readonly #batches: Promise<string[]>[] = [];

  constructor(admin: AdminClient) {
    this.#admin = admin;
  }

  async of(buyer: number): Promise<string> {
    return (await this.#batchOf(buyer))[buyer % TOKENS_PER_CALL] as string;
  }

  /** Signs a buyer in again, as the page does, once the secret that signed their token has been dropped. */
  async renew(buyer: number, refused: string): Promise<string> {
    const batch = this.#batchOf(buyer);
    const isStale = (await batch).includes(refused) && this.#batchOf(buyer) === batch;
    if (isStale) delete this.#batches[Math.floor(buyer / TOKENS_PER_CALL)];
    return this.of(buyer);
  }

  #batchOf(buyer: number): Promise<string[]> {
    const index = Math.floor(buyer / TOKENS_PER_CALL);
    const json = { from: this.#first + index * TOKENS_PER_CALL, count: TOKENS_PER_CALL };
    this.#batches[index] ??= withRetries(() =>
      this.#admin.call<{ tokens: string[] }>('POST', '/v1/admin/simulated-buyers', { json }),
    ).then(({ tokens }) => tokens);
    return this.#batches[index];
  }
}
