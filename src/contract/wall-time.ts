import { Temporal } from 'temporal-polyfill';

// A wall time is what a clock in some zone shows, written as 2030-01-31T20:00:00.

const clockAt = (instant: number, zone: string) =>
  Temporal.Instant.fromEpochMilliseconds(instant).toZonedDateTimeISO(zone).toPlainDateTime();

export const wallTimeOf = (instant: number, zone: string) =>
  clockAt(instant, zone).toString({ smallestUnit: 'second' });

export const dayOf = (instant: number, zone: string) => wallTimeOf(instant, zone).slice(0, 10);

export const addDays = (day: string, days: number) => Temporal.PlainDate.from(day).add({ days }).toString();

/** Gives 1 for a Monday and 7 for a Sunday. */
export const weekdayOf = (day: string) => Temporal.PlainDate.from(day).dayOfWeek;

/** A time that the clocks skip is taken that much later, and one that they show twice is the first. */
export const instantOf = (wallTime: string, zone: string) =>
  Temporal.PlainDateTime.from(wallTime).toZonedDateTime(zone).epochMilliseconds;

/** Moves an instant by as much as a clock in the zone differs between `from` and `to`, so that its time of day holds. */
export function moveAlong(instant: number, from: number, to: number, zone: string): number {
  return clockAt(instant, zone)
    .add(clockAt(from, zone).until(clockAt(to, zone)))
    .toZonedDateTime(zone).epochMilliseconds;
}
