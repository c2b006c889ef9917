export const OWN_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;
export const ZONES = [...new Set([OWN_ZONE, 'UTC', ...Intl.supportedValuesOf('timeZone')])];

/** What a clock in that zone shows, as a datetime-local field holds it. */
export function wallTime(instant: string | number, timeZone: string): string {
  return new Date(instant).toLocaleString('sv', { timeZone }).replace(' ', 'T');
}

export function instantOf(wall: string, timeZone: string): string {
  const asIfUtc = Date.parse(`${wall}Z`);
  const offsetAt = (instant: number) => Date.parse(`${wallTime(instant, timeZone)}Z`) - instant;
  // Twice, because the offset may change between the first guess and the answer.
  return new Date(asIfUtc - offsetAt(asIfUtc - offsetAt(asIfUtc))).toISOString();
}
