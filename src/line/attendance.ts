import type { Sale } from '../sales/sale.ts';
import type { Attendance, Waiter } from './choosing.ts';
import { isReached, LONGEST_ROLL_CALL_MS, type Reach, type RollCall, rollCallMs } from './roll-call.ts';
import type { Sightings } from './sightings.ts';

/** While requests are being refused, an answer may need several tries. */
const TRIES_UNDER_OVERLOAD = 5;
/** A delay does not hit everyone alike, so more is allowed than most need. */
const DELAYS_ALLOWED = 2;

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
 * a mobile network. So a roll call is made longer if most of those who answer have not done so twice within it.
 */
export function takeAttendance(sale: Sale, evidence: Evidence, now: number): (waiter: Waiter) => Attendance {
  const { rollCall, sightings, overloadedAt } = evidence;
  const usualMs = rollCallMs(sale);
  const delayMs = Math.max(0, now - usualMs - mostAnsweredTwiceSince(evidence, now));
  const tries = now - overloadedAt < usualMs ? TRIES_UNDER_OVERLOAD : 1;
  const lengthMs = Math.min(LONGEST_ROLL_CALL_MS, tries * (usualMs + DELAYS_ALLOWED * delayMs));

  return (waiter) => {
    if (sightings.isPresent(waiter.entry, now)) return 'present';
    if (sale.entry === 'raffle' || waiter.lines.length === 0) return waiter.isAway ? 'absent' : 'present';
    // Pages do not poll in step, so one that answered just before the roll call began is no more silent than the rest.
    const isSilent = now - sightings.lastOf(waiter.entry) > lengthMs + usualMs;
    return isSilent && rollCall.hasAskedSince(waiter, now - lengthMs) ? 'absent' : 'unknown';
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
