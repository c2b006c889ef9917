import type { Settings } from '../../admission/sql/settings.ts';
import { editSettings } from '../../admission/sql/settings.ts';
import type { Tags } from '../../orders/order-id.ts';
import type { Store } from '../../platform/sql/store.ts';
import { saleKeyOf } from '../../sales/sale-key.ts';

const ROWS_PER_PAGE = 500;

declare module '../../admission/sql/settings.ts' {
  interface Settings {
    /** Personal data is erased this long after its sale has closed. Without this it is kept. */
    keepPersonalDataDays?: number | null;
  }
}

export function saveRetention(store: Store, days: number | null): Promise<Settings> {
  return editSettings(store, (settings) => {
    settings.keepPersonalDataDays = days;
  });
}

/** Lists the sales that closed before a time, and have changed since their personal data was last erased. */
export async function salesToErase({ db }: Store, closedBefore: number): Promise<{ id: string; upTo: number }[]> {
  const query = db.selectFrom('sales').select(['id', 'revision', 'lineRevision', 'erasedUpTo']);
  return (await query.where('closesAt', '<', closedBefore).execute()).flatMap(
    ({ id, revision, lineRevision, erasedUpTo }) =>
      erasedUpTo === revision + lineRevision ? [] : [{ id, upTo: revision + lineRevision }],
  );
}

export function pageNamedOrders({ db }: Store, saleId: string, after: number): Promise<(Tags & { seq: number })[]> {
  const query = db
    .selectFrom('orders')
    .select(['seq', 'buyerTag', 'orderTag'])
    .where('saleKey', '=', saleKeyOf(saleId));
  return query.where('seq', '>', after).where('buyer', '!=', '').orderBy('seq').limit(ROWS_PER_PAGE).execute();
}

export async function pageNamedEntries({ db }: Store, saleId: string, after: number): Promise<number[]> {
  const query = db.selectFrom('entries').select('entry').where('saleKey', '=', saleKeyOf(saleId));
  const named = query.where((is) => is('buyer', '!=', '').or('contact', 'is not', null));
  return (await named.where('entry', '>', after).orderBy('entry').limit(ROWS_PER_PAGE).execute()).map(
    ({ entry }) => entry,
  );
}

export async function finishErasing({ db }: Store, saleId: string, upTo: number): Promise<void> {
  const saleKey = saleKeyOf(saleId);
  await db.deleteFrom('reminders').where('saleKey', '=', saleKey).execute();
  await db.updateTable('sales').set({ erasedUpTo: upTo }).where('saleKey', '=', saleKey).execute();
}
