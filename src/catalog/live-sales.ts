import type { Ledger } from '../ledger/ledger.ts';
import type { SaleSummary } from '../ledger/read-sales.ts';
import type { Clock } from '../runtime/clock.ts';
import { onOutage } from '../runtime/errors.ts';

const FRESH_FOR_MS = 1000;

/** For the jobs: the sales that have not closed, read once a second, and as last seen while SQL is away. */
export function liveSales(ledger: Ledger, clock: Clock): () => Promise<SaleSummary[]> {
  let [sales, freshUntil]: [SaleSummary[], number] = [[], 0];
  return async () => {
    if (clock() >= freshUntil) {
      freshUntil = clock() + FRESH_FOR_MS;
      sales = await ledger.listSales(clock()).catch(onOutage(sales));
    }
    return sales;
  };
}
