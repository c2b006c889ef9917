import type { Sale } from '../sales/sale.ts';
import type { Attendance, Waiter } from './choosing.ts';
import { isReached, LONGEST_ROLL_CALL_MS, type Reach, type RollCall, rollCallMs } from './roll-call.ts';
import type { Sightings } from './sightings.ts';

/** While requests are being refused, an answer may need several tries. */
const ROLL_CALL_UNDER_OVERLOAD_MS = 30_000;

/** This is all that is known of who is there. */
export interface Evidence {
  waiters: Iterable<Waiter>;
  /** The status asks these places now. */
  reach: Reach;
  rollCall: RollCall;
  sightings: Sightings;
  overloadedAt: number;
}

/**
 * Gives the function that tells whether a waiter is there. Answers can be held up where no node sees it, in a proxy or
 * a mobile network. So a roll call lasts its usual time, and then until most of those who answer have done so twice.
 */
export function takeAttendance(sale: Sale, evidence: Evidence, now: number): (waiter: Waiter) => Attendance {
  const { rollCall, sightings, overloadedAt } = evidence;
  const usualMs = rollCallMs(sale);
  const shortestMs = now - overloadedAt < usualMs ? ROLL_CALL_UNDER_OVERLOAD_MS : usualMs;
  const askedBy = Math.max(
    now - LONGEST_ROLL_CALL_MS,
    Math.min(now - shortestMs, mostAnsweredTwiceSince(evidence, now)),
  );

  return (waiter) => {
    if (sightings.isPresent(waiter.entry, now)) return 'present';
    if (sale.entry === 'raffle' || waiter.lines.length === 0) return waiter.isAway ? 'absent' : 'present';
    // Pages do not poll in step, so an answer from just before that time shows as much as one from just after it.
    const isSilent = sightings.lastOf(waiter.entry) < askedBy - usualMs;
    return isSilent && rollCall.hasAskedSince(waiter, askedBy) ? 'absent' : 'unknown';
  };
}

/** Only those who are asked count, because the others have no reason to answer twice. */
function mostAnsweredTwiceSince({ waiters, reach, sightings }: Evidence, now: number): number {
  const lastAsked = Math.max(0, ...Object.values(reach));
  const times: number[] = [];
  for (const waiter of waiters) {
    if (waiter.place > lastAsked) break;
    if (sightings.isPresent(waiter.entry, now) && isReached(reach, waiter)) {
      times.push(sightings.lastButOneOf(waiter.entry));
    }
  }
  return times.sort((a, b) => b - a)[Math.floor(times.length / 2)] ?? now;
}
