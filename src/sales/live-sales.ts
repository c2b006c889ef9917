import type { Clock } from '../platform/clock.ts';
import { onOutage } from '../platform/errors.ts';
import type { Catalog } from './catalog.ts';
import type { SaleQueries } from './queries.ts';
import type { SaleSummary } from './sql/read-sales.ts';

const FRESH_FOR_MS = 1000;

/**
 * Lists the sales that have not closed. It reads them once a second, and keeps the last list while SQL is
 * away.
 */
export function liveSales(queries: SaleQueries, catalog: Catalog, clock: Clock): () => Promise<SaleSummary[]> {
  let sales: SaleSummary[] = [];
  let freshUntil = 0;
  let edits = 0;
  return async () => {
    if (clock() >= freshUntil || edits !== catalog.edits) {
      edits = catalog.edits;
      freshUntil = clock() + FRESH_FOR_MS;
      sales = await queries.listSales(clock()).catch(onOutage(sales));
    }
    return sales;
  };
}
