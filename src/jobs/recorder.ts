import { type Gate, MAX_ORDERS_PER_SCRIPT } from '../gate/gate.ts';
import type { Entry, Lanes } from '../gate/lanes.ts';
import { readLine } from '../gate/lines.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Clock } from '../runtime/clock.ts';
import { invariant, messageOf, Outage } from '../runtime/errors.ts';
import type { Log } from '../runtime/log.ts';
import type { Meters } from '../runtime/meters.ts';
import { type Order, orderFrom } from '../sale/order.ts';

export interface RecorderParts {
  ledger: Ledger;
  gate: Gate;
  lanes: Lanes;
  clock: Clock;
  log: Log;
  meters: Meters;
}

/** Takes queued purchases into the ledger, then into the gate, and only then out of the queue. */
export class Recorder {
  readonly #parts: RecorderParts;

  constructor(parts: RecorderParts) {
    this.#parts = parts;
  }

  async record(entries: Entry[]): Promise<void> {
    for (const saleId of new Set(entries.map((entry) => entry.sale))) {
      const ofSale = entries.filter((entry) => entry.sale === saleId);
      const lines = ofSale.flatMap((entry) => entry.orders.split('\n'));
      for (let start = 0; start < lines.length; start += MAX_ORDERS_PER_SCRIPT) {
        await this.#mirror(saleId, await this.#decide(saleId, lines.slice(start, start + MAX_ORDERS_PER_SCRIPT)));
      }
      await this.#parts.lanes.finish(
        saleId,
        ofSale.map((entry) => entry.id),
      );
    }
  }

  /** Halves a batch that fails, until the purchase at fault stands alone. An outage is nobody's fault. */
  async #decide(saleId: string, lines: string[]): Promise<Order[]> {
    const { ledger, clock, meters } = this.#parts;
    meters.batch('ledger', lines.length);
    try {
      const purchases = lines.map(readLine);
      const results = await ledger.record(saleId, purchases, clock(), 'store');
      return results.map((result, index) => {
        invariant(!('code' in result), 'a queued purchase becomes an order');
        return 'existing' in result ? result.existing : orderFrom(purchases[index] as Order, result.created);
      });
    } catch (error) {
      if (error instanceof Outage) throw error;
      if (lines.length === 1) return this.#bury(saleId, lines[0] as string, messageOf(error));
      const half = Math.ceil(lines.length / 2);
      return [
        ...(await this.#decide(saleId, lines.slice(0, half))),
        ...(await this.#decide(saleId, lines.slice(half))),
      ];
    }
  }

  async #bury(sale: string, text: string, cause: string): Promise<Order[]> {
    const { ledger, clock, log } = this.#parts;
    const purchase = await Promise.resolve(text)
      .then(readLine)
      .catch(() => undefined);
    const order = await ledger.buryPurchase({ sale, text, purchase, cause }, clock());
    log.error({ sale, cause }, 'A purchase cannot be recorded, and is now a dead letter.');
    return order ? [order] : [];
  }

  async #mirror(saleId: string, orders: Order[]): Promise<void> {
    const { ledger, gate } = this.#parts;
    // A rejection shows that the gate is behind. Left selling, it would turn the whole crowd into rejected rows.
    const stock = orders.some(({ state }) => state === 'rejected') ? await ledger.readStock(saleId) : undefined;
    await gate.mirror(saleId, orders, { stock, need: stock?.revision });
  }
}
