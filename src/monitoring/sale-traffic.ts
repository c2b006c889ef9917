import { LRUCache } from 'lru-cache';
import type { Metrics } from '../platform/metrics.ts';
import type { Catalog } from '../sales/catalog.ts';

export const PURCHASE_ROUTES = ['POST /v1/sales/{sale}/items/{sku}/orders', 'POST /v1/sales/{sale}/orders'];
const BUYERS_ROUTES_OF_A_SALE = /^\w+ \/(v1\/sales|s)\/\{sale\}/;
const MAX_SALES = 500;

/** The names are `requests`, `purchases` for those that were accepted, and each refusal's code. */
export type Counts = Record<string, number>;

export function addAnswers(counts: Counts, isPurchase: boolean, outcome: string, answers: number): void {
  counts.requests = (counts.requests ?? 0) + answers;
  if (outcome !== 'ok') counts[outcome] = (counts[outcome] ?? 0) + answers;
  else if (isPurchase) counts.purchases = (counts.purchases ?? 0) + answers;
}

/** Counts this node's answers to each sale's buyers. An id that no sale has takes up no room. */
export function countTrafficOfSales(metrics: Metrics, catalog: Catalog): LRUCache<string, Counts> {
  const sales = new LRUCache<string, Counts>({ max: MAX_SALES, memoMethod: () => ({}) });
  metrics.listenerFor = (route) => {
    if (!BUYERS_ROUTES_OF_A_SALE.test(route)) return undefined;
    const isPurchase = PURCHASE_ROUTES.includes(route);
    return (outcome, saleId) => {
      const counts = sales.get(saleId) ?? (catalog.has(saleId) && sales.memo(saleId));
      if (counts) addAnswers(counts, isPurchase, outcome, 1);
    };
  };
  return sales;
}
