import type { Ledger } from '../ledger/ledger.ts';
import { Batcher } from '../runtime/batcher.ts';
import type { Clock } from '../runtime/clock.ts';
import type { Meters } from '../runtime/meters.ts';
import { type Order, takesUnits } from '../sale/order.ts';
import { isRefusal, type Refusal } from '../sale/refusals.ts';
import type { Sale } from '../sale/sale.ts';
import { type Settlement, wrongState } from '../sale/transitions.ts';
import type { Desk } from './desk.ts';
import type { SoldOutMemory } from './sold-out.ts';

const SETTLEMENT_BATCHES = { maxBatchSize: 200, maxWaiting: 20_000 };
const EXPIRIES_PER_BATCH = 500;

/** Everything that happens to an order after it is held. It has its own queue, so a crowd cannot delay a payment. */
export class Settling {
  readonly #ledger: Ledger;
  readonly #desk: Desk;
  readonly #soldOut: SoldOutMemory;
  readonly #clock: Clock;
  readonly #steps: Batcher<string, Settlement, Order | Refusal>;

  constructor(ledger: Ledger, desk: Desk, soldOut: SoldOutMemory, clock: Clock, meters: Meters) {
    this.#ledger = ledger;
    this.#desk = desk;
    this.#soldOut = soldOut;
    this.#clock = clock;
    this.#steps = new Batcher(SETTLEMENT_BATCHES, async (saleId, steps) => {
      meters.batch('settle', steps.length);
      const results = await ledger.settle(saleId, steps, clock());
      await this.#announce(
        saleId,
        results.filter((result): result is Order => !isRefusal(result)),
      );
      return results;
    });
  }

  async settle(sale: Sale, step: Settlement): Promise<Order | Refusal> {
    const result = await this.#steps.add(sale.id, step);
    if (!isRefusal(result) || result.code !== 'not_found') return result;
    const undecided = await this.#desk.read(sale, step, 0);
    if (!undecided) return result;
    return undecided.state === 'queued' ? wrongState(undecided) : this.#steps.add(sale.id, step);
  }

  /** Ends one batch of lapsed holds in each sale. True if more are due. */
  async expireHolds(): Promise<boolean> {
    let hasMore = false;
    for (const saleId of await this.#ledger.salesWithHolds()) {
      const expired = await this.#ledger.expireDue(saleId, this.#clock(), EXPIRIES_PER_BATCH);
      await this.#announce(saleId, expired);
      hasMore ||= expired.length === EXPIRIES_PER_BATCH;
    }
    return hasMore;
  }

  async #announce(saleId: string, orders: Order[]): Promise<void> {
    if (orders.length === 0) return;
    await this.#desk.follow(saleId, orders);
    if (!orders.every(takesUnits)) this.#soldOut.forget(saleId);
  }
}
