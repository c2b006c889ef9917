import type { Bound } from '../platform/sql/queries.ts';
import type { OwnedTables } from '../platform/sql/store.ts';
import { listSales, readSale } from '../sales/sql/read-sales.ts';

/** A site is stored as a sale, and its visitors as entries. */
export const tables: OwnedTables = {};
export const queries = { listSales, readSale };
export type SiteQueries = Bound<typeof queries>;
