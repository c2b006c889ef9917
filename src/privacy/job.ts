import type { Policies } from '../admission/policy.ts';
import type { Clock } from '../platform/clock.ts';
import type { Job } from '../platform/scheduler.ts';
import type { Eraser } from './eraser.ts';

const DAY_MS = 86_400_000;

/** Erases the personal data that has outlived its sale, a step at a time, and never while selling is under pressure. */
export function retentionJob(
  eraser: Eraser,
  policies: Policies,
  isEssentialOnly: () => Promise<boolean>,
  clock: Clock,
): Job {
  let work: { days: number; steps: AsyncGenerator<void> } | undefined;
  return {
    name: 'retention',
    everyMs: 5000,
    async run() {
      const days = (await policies.get()).keepPersonalDataDays;
      if (!days || (await isEssentialOnly())) return false;
      if (work?.days !== days) work = { days, steps: eraser.eraseSales(clock() - days * DAY_MS) };
      const { done } = await work.steps.next();
      if (done) work = undefined;
      return !done;
    },
  };
}
