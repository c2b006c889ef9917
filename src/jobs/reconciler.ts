import type { Gate } from '../gate/gate.ts';
import { leavesAt, repairGate, STAYS_IN_REDIS_MS } from '../gate/repair.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { SaleSummary } from '../ledger/read-sales.ts';
import type { Clock } from '../runtime/clock.ts';
import type { Log } from '../runtime/log.ts';

const CHANGES_PER_TURN = 2000;

/** Keeps every gate in step with the ledger. */
export class Reconciler {
  readonly #ledger: Ledger;
  readonly #gate: Gate;
  readonly #clock: Clock;
  readonly #log: Log;
  #previousRevisions = new Map<string, number>();

  constructor({ ledger, gate, clock, log }: { ledger: Ledger; gate: Gate; clock: Clock; log: Log }) {
    this.#ledger = ledger;
    this.#gate = gate;
    this.#clock = clock;
    this.#log = log;
  }

  /** Mirrors the changes whose own node may have failed to. True if there may be more. */
  async followOutbox(): Promise<boolean> {
    const entries = await this.#ledger.readOutbox('gate', CHANGES_PER_TURN);
    for (const saleId of new Set(entries.map((entry) => entry.sale.id))) {
      const ofSale = entries.filter((entry) => entry.sale.id === saleId);
      const orders = ofSale.flatMap((entry) => entry.changes.map((change) => change.order));
      const isAboutStock = ofSale.some((entry) => entry.changes.length === 0);
      await this.#gate.mirror(saleId, orders, {
        stock: isAboutStock ? await this.#ledger.readStock(saleId) : undefined,
      });
    }
    await this.#ledger.finishOutbox('gate', entries);
    return entries.length > 0;
  }

  async tick(): Promise<void> {
    const sales = await this.#ledger.listSales(this.#clock() - STAYS_IN_REDIS_MS);
    for (const sale of sales) await this.#check(sale);
    this.#previousRevisions = new Map(sales.map((sale) => [sale.id, sale.revision]));
  }

  async #check(sale: SaleSummary): Promise<void> {
    const state = await this.#gate.inspect(sale.id);
    // SQL may lose its last few commits between two heartbeats. The list is older than the gate's state, so look again.
    const isAhead = state && state.sum > sale.revision && state.sum > (await this.#ledger.readStock(sale.id)).revision;
    if (isAhead) await this.#gate.drop(sale.id);
    // Against the previous tick's revision, because the present one is ahead by ordinary lag.
    if (isAhead || !state?.isReady || state.sum < (this.#previousRevisions.get(sale.id) ?? 0)) {
      await repairGate(this.#gate, this.#ledger, sale);
      this.#log.info({ sale: sale.id }, 'A gate was repaired from the ledger.');
    } else if (state.hasLostQueue) {
      await this.#gate.requeue(sale.id);
      this.#log.warn({ sale: sale.id }, 'Orders that the stream had lost were queued again.');
    } else if (state.leavesAt < leavesAt(sale)) {
      await this.#gate.mirror(sale.id, [], { leavesAt: leavesAt(sale) });
    }
  }
}
