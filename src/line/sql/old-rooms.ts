import type { Store } from '../../platform/sql/store.ts';
import { noClaims } from '../../sales/claims.ts';
import { saleKeyOf } from '../../sales/sale-key.ts';
import { lockSale, saveLine, selectSaleVersions } from '../../sales/sql/sale-row.ts';
import type { Entry } from '../entry.ts';
import type { LineHead } from '../head.ts';

/** The migration to format 6 gives this line revision to each sale whose room has yet to be copied. */
const NOT_COPIED = -1;

export async function listOldRooms({ dialect }: Store): Promise<string[]> {
  const sales = await dialect.snapshot((trx) => selectSaleVersions(trx));
  return sales.filter(({ lineRevision }) => lineRevision === NOT_COPIED).map(({ id }) => id);
}

export function readOldRoom({ dialect }: Store, saleId: string) {
  const saleKey = saleKeyOf(saleId);
  return dialect.snapshot(async (trx) => {
    const batches = await trx
      .selectFrom('room_joins')
      .select('joins')
      .where('saleKey', '=', saleKey)
      .orderBy('seq')
      .execute();
    const room = await trx.selectFrom('rooms').select('progress').where('saleKey', '=', saleKey).executeTakeFirst();
    const key = await trx.selectFrom('draw_keys').select('drawKey').where('saleKey', '=', saleKey).executeTakeFirst();
    return {
      batches: batches.map(({ joins }) => joins),
      progress: room?.progress ?? '',
      drawKey: key?.drawKey ?? null,
    };
  });
}

/** Stores the entries that follow the first `from`, unless that has been done. The last page completes the line. */
export function copyOldEntries(
  store: Store,
  saleId: string,
  head: LineHead,
  from: number,
  entries: Entry[],
): Promise<void> {
  return store.dialect.write(async (trx) => {
    const sale = await lockSale(store, trx, saleId);
    if (sale?.lineRevision !== NOT_COPIED || (sale.line ? JSON.parse(sale.line).entries : 0) !== from) return;
    const { saleKey } = sale;
    if (entries.length > 0)
      await store.dialect.insertRows(
        trx,
        'entries',
        entries.map((entry) => ({ saleKey, ...entry })),
      );
    const copied = from + entries.length;
    await saveLine(trx, {
      ...sale,
      line: JSON.stringify({ ...head, entries: copied }),
      entryCount: copied,
      claims: { ...noClaims(), wanted: entries[0]?.choice && head.waiting > 0 ? { 0: head.waiting } : {} },
      lineRevision: copied === head.entries ? copied + 1 : NOT_COPIED,
    });
  });
}

declare module '../../platform/sql/store.ts' {
  interface Tables {
    /** Nothing writes these three since format 6. */
    rooms: { saleKey: number; progress: string };
    room_joins: { saleKey: number; seq: number; joins: string };
    draw_keys: { saleKey: number; drawKey: string };
  }
}
