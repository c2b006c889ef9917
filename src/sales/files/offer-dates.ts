import { invalid } from '../../contract/refusals.ts';
import { dayOf } from '../../contract/wall-time.ts';
import { daysMeantBy, faultInDate } from '../../files/dates.ts';
import type { Row } from '../../files/row.ts';
import type { Sale } from '../sale.ts';
import type { ItemField } from './item-columns.ts';

/**
 * Gives a test of whether a row's sale price holds on the day on which the sale opens, or today if it has opened.
 * Shops schedule an offer by whole days, and its last day counts.
 */
export function offerTest({ opensAt, timeZone = 'UTC' }: Sale, now: number): (row: Row<ItemField>) => boolean {
  const saleDay = dayOf(Math.max(now, opensAt), timeZone);

  function isMet({ cells }: Row<ItemField>, field: ItemField, holds: (day: string) => boolean): boolean {
    const text = cells[field]?.slice(0, 60);
    if (!text) return true;
    const days = daysMeantBy(text);
    const verdicts = new Set(days.map(holds));
    if (verdicts.size === 1) return verdicts.has(true);
    throw invalid(`${field} ${faultInDate(text, days)}`);
  }

  return (row) =>
    isMet(row, 'offerEnds', (day) => day >= saleDay) && isMet(row, 'offerStarts', (day) => day <= saleDay);
}
