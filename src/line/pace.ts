// No node sees the polls that a cache answers. So the line stores how long it has let pages sleep, and waits that long.

import { MOST_JITTER } from '../client/retry.ts';
import { ANSWER_WITHIN_MS, QUICK_POLL_SECONDS } from '../contract/line.ts';
import type { Terms } from '../sales/sale.ts';

const LONGEST_PAUSE_SECONDS = 300;
/** A node keeps a status for a moment, and an edge for a second, which it may round up to two. */
const OLDEST_STATUS_MS = 3000;

export interface Pace {
  /** The status lets a page that is not near the front pause this long. */
  pauseSeconds: number;
  /** By this real time, every page that was given an earlier pause has polled again. It never falls. */
  awakeBy: number;
}

export const NEW_PACE: Pace = { pauseSeconds: QUICK_POLL_SECONDS, awakeBy: 0 };

const hearsWithinMs = (pauseSeconds: number) => Math.ceil(pauseSeconds * 1000 * MOST_JITTER) + OLDEST_STATUS_MS;

/** An entry that has been told to poll quickly has this long to answer. */
export const QUICK_ANSWER_MS = hearsWithinMs(QUICK_POLL_SECONDS) + ANSWER_WITHIN_MS;

/** Any other entry has this long. */
export const slowAnswerMs = ({ pauseSeconds, awakeBy }: Pace, now: number) =>
  Math.max(awakeBy - now, hearsWithinMs(pauseSeconds)) + ANSWER_WITHIN_MS;

export function pauseSecondsFor({ entry, room }: Terms, waiting: number): number {
  const seconds = entry === 'room' ? Math.floor(waiting / room.pollsPerSecond) : 0;
  return Math.max(QUICK_POLL_SECONDS, Math.min(LONGEST_PAUSE_SECONDS, seconds));
}

export function setPause(pace: Pace, pauseSeconds: number, now: number): void {
  if (pauseSeconds < pace.pauseSeconds) pace.awakeBy = Math.max(pace.awakeBy, now + hearsWithinMs(pace.pauseSeconds));
  pace.pauseSeconds = pauseSeconds;
}
