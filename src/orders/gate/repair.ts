import { Outage } from '../../platform/errors.ts';
import type { Sale } from '../../sales/sale.ts';
import type { OrderQueries } from '../queries.ts';
import { type Gate, MAX_ORDERS_PER_SCRIPT } from './gate.ts';

/** A sale leaves Redis this long after it closes; its orders are then read from SQL. */
export const STAYS_IN_REDIS_MS = 86_400_000;

type Closing = Pick<Sale, 'id' | 'closesAt'>;

export const leavesAt = (sale: Closing) => sale.closesAt + STAYS_IN_REDIS_MS;

/** Mirrors the stock and every order, finished ones too. This is also how a gate is first built. */
export async function repairGate(gate: Gate, queries: OrderQueries, sale: Closing): Promise<void> {
  // The gate exists before the ledger is read, so a commit that the pages miss is mirrored by whoever made it.
  const epoch = await gate.open(sale.id, leavesAt(sale));
  const stock = await queries.readStock(sale.id);
  for (let position = 0; position < stock.revision; ) {
    const page = await queries.pageLatestOrders(sale.id, position, MAX_ORDERS_PER_SCRIPT);
    if (page.length > 0) await gate.mirror(sale.id, page);
    position = page.at(-1)?.seq ?? stock.revision;
  }
  if ((await gate.mirror(sale.id, [], { stock, need: stock.revision, complete: epoch })) !== epoch) {
    throw new Outage('Redis lost the gate during its repair.');
  }
}

/** Brings the gate up to an edit of the sale. */
export async function preheatGate(gate: Gate, queries: OrderQueries, sale: Closing, now: number): Promise<void> {
  if (leavesAt(sale) <= now) return gate.drop(sale.id);
  if (!(await gate.inspect(sale.id))?.isReady) return repairGate(gate, queries, sale);
  await gate.mirror(sale.id, [], { stock: await queries.readStock(sale.id), leavesAt: leavesAt(sale) });
}
