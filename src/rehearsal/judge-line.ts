import { ANSWER_WITHIN_MS, isBefore } from '../contract/line.ts';
import type { Observations, Wait } from './observations.ts';
import type { PromiseCheck } from './verdicts.ts';

/** A status is dated a moment before the line is read for it, and a turn a moment before it is stored. */
const A_MOMENT_MS = 2000;

/**
 * A person was passed if a later place was called for at least as many of the same size while they still waited. That
 * breaks the promise unless their own requests were later than a deadline allows.
 */
export function judgeLine({ waits, joins, placesLost }: Observations, storedEntries: number): PromiseCheck {
  const firstCallBehind = new Map<string, number[]>();
  const passed: Wait[] = [];
  for (const wait of waits.toSorted((a, b) => (isBefore(a.rank, b.rank) ? 1 : -1))) {
    const { wants, calledAt, waitedUntil } = wait;
    const byQuantity = firstCallBehind.get(wants.sku) ?? [];
    const passedAt = Math.min(...byQuantity.slice(wants.quantity).filter(Boolean));
    if (wait.wasAway || passedAt < (calledAt ?? waitedUntil - A_MOMENT_MS)) passed.push(wait);
    if (calledAt) byQuantity[wants.quantity] = Math.min(calledAt, byQuantity[wants.quantity] ?? calledAt);
    firstCallBehind.set(wants.sku, byQuantity);
  }
  const late = passed.filter(({ longestDelayMs }) => longestDelayMs >= ANSWER_WITHIN_MS).length;
  const called = waits.filter(({ calledAt }) => calledAt !== null).length;
  const lost = placesLost + Math.max(0, joins - storedEntries);
  return {
    promise: 'The place decides',
    kept: passed.length === late && lost === 0,
    evidence: `${called} people were called. ${passed.length - late} were passed although they kept the pace, and ${late} whose own requests were late. Of ${joins} places, ${lost} were lost.`,
  };
}
