import type { Store, Trx } from '../../platform/sql/store.ts';
import { saleKeyOf } from '../sale-key.ts';
import type { SaleRow } from '../tables.ts';

/** Every transaction that changes a sale begins with this. With only one lock to take, none can deadlock. */
export async function lockSale({ dialect }: Store, trx: Trx, saleId: string): Promise<SaleRow | undefined> {
  const query = trx.selectFrom('sales').selectAll().where('saleKey', '=', saleKeyOf(saleId));
  const row = await dialect.forUpdate(query).executeTakeFirst();
  return row?.id === saleId ? row : undefined;
}
