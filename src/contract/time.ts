import { invalid } from './refusals.ts';

/** Turns an RFC 3339 time, whose shape the schema has checked, into epoch milliseconds. */
export function parseTime(field: string, time: string): number {
  const day = time.slice(0, 10);
  const instant = Date.parse(
    time
      .toUpperCase()
      .replace(' ', 'T')
      .replace(' ', '')
      .replace(/([+-]\d\d):?(\d\d)$/, '$1:$2'),
  );
  // Date.parse turns 30 February into March.
  if (Number.isNaN(instant) || !formatTime(Date.parse(day)).startsWith(day)) {
    throw invalid(`${field} "${time}" is not a real time.`);
  }
  return instant;
}

export function checkTimeZone(timeZone: string): void {
  try {
    new Intl.DateTimeFormat('en', { timeZone });
  } catch {
    throw invalid(`timeZone "${timeZone}" is not an IANA time zone, such as Asia/Shanghai.`);
  }
}

// The orders of one batch share a handful of instants, and formatting one takes a microsecond.
const MAX_REMEMBERED = 64;
const formatted = new Map<number, string>();

export function formatTime(epochMs: number): string {
  let text = formatted.get(epochMs);
  if (text === undefined) {
    if (formatted.size >= MAX_REMEMBERED) formatted.clear();
    text = new Date(epochMs).toISOString();
    formatted.set(epochMs, text);
  }
  return text;
}
