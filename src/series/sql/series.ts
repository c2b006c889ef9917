import { type Refusal, refuse } from '../../contract/refusals.ts';
import type { ItemDocument } from '../../contract/sale-document.ts';
import type { StoredSeries } from '../../contract/series.ts';
import { insertUnlessTaken, type Store, type Trx } from '../../platform/sql/store.ts';

const MAX_SERIES = 100;
const ROWS_AT_ONCE = 200;

/** This is what a slot has apart from the template. */
export interface SlotPlan {
  isSkipped?: boolean;
  items?: ItemDocument[];
}

/** Whatever changes a series' slots or claims takes this lock first. */
export const lockSeries = ({ dialect }: Store, trx: Trx, id: string) =>
  dialect.forUpdate(trx.selectFrom('series').select('id').where('id', '=', id)).executeTakeFirst();

export async function listSeries({ dialect }: Store): Promise<(StoredSeries & { archivedUpTo: number })[]> {
  const rows = await dialect.snapshot((trx) => trx.selectFrom('series').selectAll().orderBy('id').execute());
  return rows.map(({ json, archivedUpTo }) => ({ ...JSON.parse(json), archivedUpTo }));
}

export async function readSeriesById({ dialect }: Store, id: string): Promise<StoredSeries | null> {
  const row = await dialect.snapshot((trx) =>
    trx.selectFrom('series').select('json').where('id', '=', id).executeTakeFirst(),
  );
  return row ? JSON.parse(row.json) : null;
}

export async function saveSeries(store: Store, series: StoredSeries): Promise<{ created: boolean } | Refusal> {
  const { db, dialect } = store;
  const [{ id }, json] = [series, JSON.stringify(series)];
  const ids = await dialect.snapshot((trx) => trx.selectFrom('series').select('id').execute());
  if (ids.filter((row) => row.id !== id).length >= MAX_SERIES)
    return refuse('too_large', `There can be ${MAX_SERIES} series.`);
  const created = await insertUnlessTaken(dialect, db.insertInto('series').values({ id, json, archivedUpTo: 0 }));
  if (!created) await db.updateTable('series').set({ json }).where('id', '=', id).execute();
  return { created };
}

export async function noteArchived({ db }: Store, id: string, archivedUpTo: number): Promise<void> {
  await db.updateTable('series').set({ archivedUpTo }).where('id', '=', id).execute();
  // A slot's id sorts by its time, and a plan is of no use once its sale is over.
  const lastDay = new Date(archivedUpTo - 8 * 86_400_000).toISOString().slice(0, 10).replaceAll('-', '');
  await db.deleteFrom('series_slots').where('series', '=', id).where('slot', '<', `${id}-${lastDay}`).execute();
}

async function selectPlans(trx: Trx, series: string, slots: string[]): Promise<Record<string, SlotPlan>> {
  const sorted = slots.toSorted();
  const query = trx.selectFrom('series_slots').select(['slot', 'json']).where('series', '=', series);
  const rows = await query
    .where('slot', '>=', sorted[0] ?? '')
    .where('slot', '<=', sorted.at(-1) ?? '')
    .execute();
  return Object.fromEntries(rows.map(({ slot, json }) => [slot, JSON.parse(json)]));
}

export const readPlans = ({ dialect }: Store, series: string, slots: string[]) =>
  dialect.snapshot((trx) => selectPlans(trx, series, slots));

/** Adds to what each of these slots has. */
export function savePlans(store: Store, series: string, changes: [slot: string, plan: SlotPlan][]): Promise<void> {
  return store.dialect.write(async (trx) => {
    await lockSeries(store, trx, series);
    const known = await selectPlans(
      trx,
      series,
      changes.map(([slot]) => slot),
    );
    for (let from = 0; from < changes.length; from += ROWS_AT_ONCE) {
      const rows = changes
        .slice(from, from + ROWS_AT_ONCE)
        .map(([slot, plan]) => ({ series, slot, json: JSON.stringify({ ...known[slot], ...plan }) }));
      await trx
        .deleteFrom('series_slots')
        .where('series', '=', series)
        .where(
          'slot',
          'in',
          rows.map(({ slot }) => slot),
        )
        .execute();
      await trx.insertInto('series_slots').values(rows).execute();
    }
  });
}
