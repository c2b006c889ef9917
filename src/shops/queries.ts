import type { Bound } from '../platform/sql/queries.ts';
import type { OwnedTables } from '../platform/sql/store.ts';
import { listVersions, readBooks, readReserves, readShopCursor, saveReserve, saveShopCursor } from './sql.ts';

declare module '../platform/sql/store.ts' {
  interface Tables {
    /** A row is one sale's Reserve under the sale's id, or the one Cursor. */
    shop_sync: { id: string; json: string };
  }
}

export const tables: OwnedTables = { shop_sync: 'nobody' };
export const queries = { listVersions, readBooks, readReserves, saveReserve, readShopCursor, saveShopCursor };
export type ShopSyncQueries = Bound<typeof queries>;
