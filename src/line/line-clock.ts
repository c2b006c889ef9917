import type { Service } from '../nodes/deployment.ts';

/** A caller that writes less often than this while a deadline is open has been away. */
export const STALL_MS = 3000;

/** Buyers cannot answer while no node serves them. Shedding only slows the clock, or bots could stop the line. */
export const SPEED_BY_SERVICE: Record<Service, number> = { serving: 1, shedding: 0.2, none: 0 };

/** Every deadline of a line is by this clock, which only the caller moves on. So a pause or an outage uses none up. */
export interface LineClock {
  /** It was this far behind the real time when the caller last wrote, which was at `servedAt`. */
  stalledMs: number;
  servedAt: number;
}

/** `speed` is how fast the clock has run since the caller last wrote. */
export function lineTimeOf({ stalledMs, servedAt }: LineClock, speed: number, now: number): number {
  const sinceMs = now - servedAt;
  return servedAt - stalledMs + (Math.abs(sinceMs) > STALL_MS ? 0 : Math.round(sinceMs * speed));
}
