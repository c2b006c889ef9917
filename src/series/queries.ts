import { readTakings } from '../orders/sql/takings.ts';
import type { Bound } from '../platform/sql/queries.ts';
import type { OwnedTables } from '../platform/sql/store.ts';
import { listSales, readSale, readStock } from '../sales/sql/read-sales.ts';
import { lowerClaims, pruneClaims, takeClaims } from './sql/day-claims.ts';
import { listSeries, noteArchived, readPlans, readSeriesById, savePlans, saveSeries } from './sql/series.ts';

declare module '../platform/sql/store.ts' {
  interface Tables {
    /** Its sales that closed up to `archivedUpTo` have been archived once. */
    series: { id: string; json: string; archivedUpTo: number };
    series_slots: { series: string; slot: string; json: string };
    /** A row is one attempt at an order, and says how many units that order can have at most. */
    day_claims: {
      series: string;
      buyerTag: string;
      id: string;
      day: string;
      sale: string;
      orderTag: string;
      units: number;
      at: number;
    };
  }
}

export const tables: OwnedTables = { series: 'nobody', series_slots: 'nobody', day_claims: 'hashes' };
export const queries = {
  listSeries,
  readSeriesById,
  saveSeries,
  noteArchived,
  readPlans,
  savePlans,
  takeClaims,
  lowerClaims,
  pruneClaims,
  listSales,
  readSale,
  readStock,
  readTakings,
};
export type SeriesQueries = Bound<typeof queries>;
