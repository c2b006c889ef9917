import { Cache } from '../platform/cache/cache.ts';
import type { SharedCache } from '../platform/cache/shared-cache.ts';
import { invariant } from '../platform/errors.ts';
import { deriveKey } from '../platform/secrets.ts';
import type { Sale } from '../sales/sale.ts';
import type { LineQueries } from './queries.ts';

/** A draw's key is stored at its first use, so that a new FLASHGATE_SECRET changes nobody's place. */
export class DrawKeys {
  readonly #cache: Cache<{ edition: number; drawKey: string }, string>;

  constructor(queries: LineQueries, shared: SharedCache | undefined, secret: string) {
    async function load(saleAndCreation: string) {
      const [saleId = ''] = saleAndCreation.split(' ');
      return { edition: 0, drawKey: await queries.keepDrawKey(saleId, deriveKey(secret, `draw ${saleAndCreation}`)) };
    }
    this.#cache = new Cache({ name: 'draw', shared, load, prepare: ({ drawKey }) => drawKey });
  }

  async of(sale: Sale): Promise<string> {
    const drawKey = await this.#cache.get(`${sale.id} ${sale.createdAt}`);
    invariant(drawKey, 'every sale has a draw key');
    return drawKey;
  }
}
