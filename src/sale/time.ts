import { invalid } from './refusals.ts';

/** From RFC 3339, whose shape the schema has checked, to epoch milliseconds. */
export function parseTime(field: string, time: string): number {
  const day = time.slice(0, 10);
  const instant = Date.parse(time.toUpperCase().replace(' ', 'T'));
  // Date.parse turns 30 February into March.
  if (Number.isNaN(instant) || !formatTime(Date.parse(day)).startsWith(day)) {
    throw invalid(`${field} "${time}" is not a real time.`);
  }
  return instant;
}

export function formatTime(epochMs: number): string {
  return new Date(epochMs).toISOString();
}
