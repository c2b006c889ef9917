import { readDetails } from '../orders/sql/details.ts';
import { selectOrdersBySeq } from '../orders/sql/read-orders.ts';
import { pageFilteredOrders } from '../orders/sql/search-orders.ts';
import type { Bound } from '../platform/sql/queries.ts';
import type { OwnedTables, Store } from '../platform/sql/store.ts';
import { saleKeyOf } from '../sales/sale-key.ts';

const readOrders = ({ dialect }: Store, saleId: string, seqs: number[]) =>
  dialect.snapshot(async (trx) => [...(await selectOrdersBySeq(trx, saleKeyOf(saleId), seqs)).values()]);

export const tables: OwnedTables = {};
export const queries = { pageFilteredOrders, readDetails, readOrders };
export type ParcelQueries = Bound<typeof queries>;
