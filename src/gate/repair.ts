import type { Ledger } from '../ledger/ledger.ts';
import { Outage } from '../runtime/errors.ts';
import type { Sale } from '../sale/sale.ts';
import { type Gate, MAX_ORDERS_PER_SCRIPT } from './gate.ts';

/** A sale leaves Redis this long after it closes; its orders are then read from SQL. */
export const STAYS_IN_REDIS_MS = 86_400_000;

type Closing = Pick<Sale, 'id' | 'closesAt'>;

export const leavesAt = (sale: Closing) => sale.closesAt + STAYS_IN_REDIS_MS;

/** Mirrors the stock and every order, finished ones too. Preheating and rebuilding are this. */
export async function repairGate(gate: Gate, ledger: Ledger, sale: Closing): Promise<void> {
  // The gate exists before the ledger is read, so a commit that the pages miss is mirrored by whoever made it.
  const epoch = await gate.open(sale.id, leavesAt(sale));
  const stock = await ledger.readStock(sale.id);
  for (let position = 0; position < stock.revision; ) {
    const page = await ledger.pageLatestOrders(sale.id, position, MAX_ORDERS_PER_SCRIPT);
    if (page.length > 0) await gate.mirror(sale.id, page);
    position = page.at(-1)?.seq ?? stock.revision;
  }
  if ((await gate.mirror(sale.id, [], { stock, need: stock.revision, complete: epoch })) !== epoch) {
    throw new Outage('Redis lost the gate during its repair.');
  }
}

/** Brings the gate up to an edit of the sale. */
export async function preheatGate(gate: Gate, ledger: Ledger, sale: Closing, now: number): Promise<void> {
  if (leavesAt(sale) <= now) return gate.drop(sale.id);
  if (!(await gate.inspect(sale.id))?.isReady) return repairGate(gate, ledger, sale);
  await gate.mirror(sale.id, [], { stock: await ledger.readStock(sale.id), leavesAt: leavesAt(sale) });
}
