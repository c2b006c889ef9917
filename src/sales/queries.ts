import type { Bound } from '../platform/sql/queries.ts';
import type { OwnedTables } from '../platform/sql/store.ts';
import { listSaleIds, listSales, readSale } from './sql/read-sales.ts';
import { saveEdit, saveSale, setPaused } from './sql/save-sale.ts';

export const tables: OwnedTables = {
  sales: 'nobody',
  items: 'nobody',
  item_details: 'nobody',
  number_prefixes: 'nobody',
  outbox: 'hashes',
};
export const queries = { readSale, listSales, listSaleIds, saveSale, saveEdit, setPaused };
export type SaleQueries = Bound<typeof queries>;
