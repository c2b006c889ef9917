import type { Bound } from '../platform/sql/queries.ts';
import { writeOutboxFor } from './sql/outbox.ts';
import { listSales, readSale } from './sql/read-sales.ts';
import { saveEdit, saveSale, setPaused } from './sql/save-sale.ts';

export const SALE_QUERIES = { readSale, listSales, saveSale, saveEdit, setPaused, writeOutboxFor };
export type SaleQueries = Bound<typeof SALE_QUERIES>;
