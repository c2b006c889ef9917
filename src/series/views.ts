import { formatMoney } from '../contract/money.ts';
import type { SeriesReport, SlotView, StoredSeries } from '../contract/series.ts';
import { formatTime } from '../contract/time.ts';
import { itemsOnOffer, type Sale, stateOf, totalStock } from '../sales/sale.ts';
import type { SeriesQueries } from './queries.ts';
import { slotNamed, slotsBetween } from './timetable.ts';

async function soldIn(queries: SeriesQueries, sale: Sale): Promise<number> {
  return (await queries.readStock(sale.id)).items.reduce((sum, { sold }) => sum + sold, 0);
}

/** Lists the sales that were made in a span, and the slots that are still to come in it. */
export async function viewSlots(
  queries: SeriesQueries,
  series: StoredSeries,
  [from, until]: [number, number],
  now: number,
): Promise<SlotView[]> {
  const made = (await queries.listSales(from, { series: series.id })).filter(
    ({ opensAt }) => opensAt >= from && opensAt < until,
  );
  const coming = now < until ? slotsBetween(series, Math.max(from, now), until) : [];
  const slots = new Map(
    [...coming, ...made.flatMap(({ id }) => slotNamed(series, id) ?? [])].map((slot) => [slot.id, slot]),
  );
  const plans = await queries.readPlans(series.id, [...slots.keys()]);
  const views: SlotView[] = [];
  for (const { id, day, time, opensAt } of slots.values()) {
    const sale = made.some((each) => each.id === id) ? await queries.readSale(id) : null;
    const { isSkipped, items = series.sale.items } = plans[id] ?? {};
    if (sale?.draft && sale.archived && !coming.some((slot) => slot.id === id)) continue;
    const planned = {
      state: isSkipped ? 'skipped' : 'planned',
      firstItem: items[0]?.name,
      stock: items.reduce((sum, { stock }) => sum + stock, 0),
      sold: 0,
    } as const;
    const facts = sale &&
      !sale.draft && {
        state: stateOf(sale, now),
        firstItem: itemsOnOffer(sale)[0]?.name,
        stock: totalStock(sale),
        sold: await soldIn(queries, sale),
      };
    views.push({ id, day, time, opensAt: formatTime(sale?.opensAt ?? opensAt), ...(facts || planned) });
  }
  return views.sort((a, b) => a.id.localeCompare(b.id));
}

/** Adds up the sales that have opened, by day and in all. */
export async function reportOnSeries(queries: SeriesQueries, seriesId: string, now: number): Promise<SeriesReport> {
  const sums = new Map<string, Omit<SeriesReport['days'][number], 'revenue'> & { kept: bigint; decimals: number }>();
  for (const { id, opensAt, draft } of await queries.listSales(Number.MIN_SAFE_INTEGER, { series: seriesId })) {
    const sale = opensAt <= now && !draft && (await queries.readSale(id));
    if (!sale) continue;
    const { currency, decimals } = sale;
    const [{ orders, kept }, sold] = await Promise.all([
      queries.readTakings(id, { currency, decimals }),
      soldIn(queries, sale),
    ]);
    for (const day of ['', sale.series?.day ?? '']) {
      const sum = sums.get(day + currency) ?? {
        day,
        currency,
        decimals,
        slots: 0,
        stock: 0,
        sold: 0,
        orders: 0,
        kept: 0n,
      };
      sums.set(day + currency, {
        ...sum,
        slots: sum.slots + 1,
        stock: sum.stock + totalStock(sale),
        sold: sum.sold + sold,
        orders: sum.orders + orders,
        kept: sum.kept + BigInt(kept),
      });
    }
  }
  const rows = [...sums.values()].map(({ kept, decimals, ...sum }) => ({
    ...sum,
    revenue: formatMoney(kept, decimals),
  }));
  return { totals: rows.filter(({ day }) => !day), days: rows.filter(({ day }) => day) };
}
