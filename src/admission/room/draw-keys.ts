import { Cache } from '../../catalog/cache.ts';
import type { SharedCache } from '../../catalog/shared-cache.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { invariant } from '../../runtime/errors.ts';
import { deriveKey } from '../../runtime/secrets.ts';
import type { Sale } from '../../sale/sale.ts';

/** A draw's key is stored at its first use, so that a new FLASHGATE_SECRET changes nobody's place. */
export class DrawKeys {
  readonly #cache: Cache<{ edition: number; drawKey: string }, string>;

  constructor(ledger: Ledger, shared: SharedCache | undefined, secret: string) {
    async function load(saleAndCreation: string) {
      const [saleId = ''] = saleAndCreation.split(' ');
      return { edition: 0, drawKey: await ledger.keepDrawKey(saleId, deriveKey(secret, `draw ${saleAndCreation}`)) };
    }
    this.#cache = new Cache({ name: 'draw', shared, load, prepare: ({ drawKey }) => drawKey });
  }

  async of(sale: Sale): Promise<string> {
    const drawKey = await this.#cache.get(`${sale.id} ${sale.createdAt}`);
    invariant(drawKey, 'every sale has a draw key');
    return drawKey;
  }
}
