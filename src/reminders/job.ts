import type { Clock } from '../platform/clock.ts';
import type { Job } from '../platform/scheduler.ts';
import type { SaleSummary } from '../sales/sql/read-sales.ts';
import type { ReminderQueries } from './queries.ts';

const REMIND_BEFORE_MS = 30 * 60_000;

/** Writes the notices that the clock alone brings about: an opening that is near, and a hold's end that is. */
export function reminderJob(queries: ReminderQueries, liveSales: () => Promise<SaleSummary[]>, clock: Clock): Job {
  return {
    name: 'reminders',
    everyMs: 2000,
    async run() {
      const results: boolean[] = [];
      for (const { id, opensAt, draft } of await liveSales()) {
        const isNear = !draft && Math.abs(opensAt - clock()) < REMIND_BEFORE_MS;
        if (isNear) results.push(await queries.remindOfOpening(id, opensAt, clock()));
      }
      for (const id of await queries.salesWithHolds()) results.push(await queries.warnOfDeadlines(id, clock()));
      return results.includes(true);
    },
  };
}
