import { hash } from 'node:crypto';
import { SLOTS_AHEAD_MS } from '../contract/ceilings.ts';
import { Refused } from '../contract/refusals.ts';
import type { SaleDocument } from '../contract/sale-document.ts';
import type { StoredSeries } from '../contract/series.ts';
import { formatTime } from '../contract/time.ts';
import { addDays, dayOf } from '../contract/wall-time.ts';
import type { Clock } from '../platform/clock.ts';
import { Outage } from '../platform/errors.ts';
import type { SaleEditor } from '../sales/editor.ts';
import type { SaleSummary } from '../sales/sql/read-sales.ts';
import type { SeriesQueries } from './queries.ts';
import type { SlotPlan } from './sql/series.ts';
import { isInTimetable, type Slot, slotNamed, slotsBetween } from './timetable.ts';

const DAY_MS = 86_400_000;
/** A sale lasts up to a week, and its day's claims matter until it closes. */
const KEEP_CLAIMS_DAYS = 9;

/** Someone else has just done the same, or the sale has buyers by now and stays as it is. */
const isOvertaken = (error: unknown) => error instanceof Refused && error.refusal.code !== 'invalid_request';

export const documentOf = (
  { sale, timeZone }: StoredSeries,
  { opensAt, closesAt }: Slot,
  { items = sale.items }: SlotPlan = {},
): SaleDocument => ({
  listed: true,
  ...sale,
  items,
  timeZone,
  opensAt: formatTime(opensAt),
  closesAt: formatTime(closesAt),
});

/** Makes a series' sales. Each step works from what is stored, so any node can take it, any number of times. */
export class Planner {
  readonly #queries: SeriesQueries;
  readonly #editor: SaleEditor;
  readonly #clock: Clock;

  constructor(queries: SeriesQueries, editor: SaleEditor, clock: Clock) {
    this.#queries = queries;
    this.#editor = editor;
    this.#clock = clock;
  }

  /** Gives the time at which there is next something to do. A series that cannot make its sales holds up no other. */
  async run(): Promise<number> {
    const now = this.#clock.now();
    const faults: string[] = [];
    let nextAt = now + DAY_MS;
    for (const series of await this.#queries.listSeries()) {
      try {
        await this.follow(series);
        await this.#archive(series, now - DAY_MS);
      } catch (error) {
        if (!(error instanceof Refused)) throw error;
        faults.push(`The series ${series.id} cannot make its sales: ${error.message}`);
      }
      const [next] = slotsBetween(series, now + SLOTS_AHEAD_MS, now + SLOTS_AHEAD_MS + DAY_MS);
      nextAt = Math.min(nextAt, (next?.opensAt ?? Infinity) - SLOTS_AHEAD_MS);
    }
    if (faults.length > 0) throw new Outage(faults.join(' '));
    return nextAt;
  }

  /** Makes the slots that are due, and `early` too, and brings those that nobody has edited in line with the series. */
  async follow(series: StoredSeries, early: Slot[] = []): Promise<void> {
    const now = this.#clock.now();
    const sales = new Map(
      (await this.#queries.listSales(now - 7 * DAY_MS, { series: series.id })).map((sale) => [sale.id, sale]),
    );
    const due = slotsBetween(series, now - series.minutes * 60_000, now + SLOTS_AHEAD_MS + 1);
    const made = [...sales.values()].flatMap(({ id, opensAt }) => (opensAt > now && slotNamed(series, id)) || []);
    const slots = new Map([...due, ...made, ...early].map((slot) => [slot.id, slot]));
    const plans = await this.#queries.readPlans(series.id, [...slots.keys()]);
    for (const slot of slots.values())
      await this.#write(series, slot, plans[slot.id], sales.get(slot.id)).catch(
        (error) => isOvertaken(error) || Promise.reject(error),
      );
  }

  /** A sale that has opened or has been edited follows no plan, so it is taken down, or put back, like any other. */
  async setSkipped(series: StoredSeries, slot: Slot, isSkipped: boolean): Promise<void> {
    const sale = await this.#queries.readSale(slot.id);
    if (sale && !this.#followsSeries(sale)) {
      const changes = (['draft', 'archived'] as const).map((field) => ({
        field,
        from: sale[field] ?? false,
        to: isSkipped,
      }));
      await this.#editor.edit(slot.id, { changes });
    }
    await this.#queries.savePlans(series.id, [[slot.id, { isSkipped }]]);
    await this.follow(series);
  }

  #followsSeries({ series, edition, opensAt }: Pick<SaleSummary, 'series' | 'edition' | 'opensAt'>): boolean {
    return series?.edition === edition && opensAt > this.#clock.now();
  }

  async #write(
    series: StoredSeries,
    slot: Slot,
    plan: SlotPlan | undefined,
    sale: SaleSummary | undefined,
  ): Promise<void> {
    const planned = documentOf(series, slot, plan);
    const isOff = plan?.isSkipped || !isInTimetable(series, slot) || planned.items.length === 0;
    if (sale ? !this.#followsSeries(sale) : isOff) return;
    const document = isOff ? { ...planned, draft: true, archived: true } : planned;
    const { id, limitPerDay } = series;
    const stamp = hash('sha256', JSON.stringify([document, limitPerDay]), 'base64url').slice(0, 12);
    if (sale?.series?.stamp === stamp) return;
    const before = await this.#queries.readSale(slot.id);
    if (before?.edition === sale?.edition)
      await this.#editor.saveSlot(
        slot.id,
        document,
        { id, day: slot.day, limitPerDay, stamp, edition: (before?.edition ?? 0) + 1 },
        before,
      );
  }

  async #archive({ id, timeZone, archivedUpTo }: StoredSeries & { archivedUpTo: number }, upTo: number): Promise<void> {
    const old = (await this.#queries.listSales(archivedUpTo, { series: id, archived: false })).filter(
      ({ closesAt }) => closesAt <= upTo,
    );
    if (old.length === 0) return;
    for (const sale of old)
      await this.#editor.edit(sale.id, { changes: [{ field: 'archived', from: false, to: true }] });
    await this.#queries.pruneClaims(id, addDays(dayOf(upTo, timeZone), -KEEP_CLAIMS_DAYS));
    await this.#queries.noteArchived(id, upTo);
  }
}
