export const OWN_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;
export const ZONES = [...new Set([OWN_ZONE, 'UTC', ...Intl.supportedValuesOf('timeZone')])];

/** Gives what a clock in that zone shows, in the form of a datetime-local field. */
export function wallTime(instant: string | number, timeZone: string): string {
  return new Date(instant).toLocaleString('sv', { timeZone }).replace(' ', 'T');
}

export function instantOf(wall: string, timeZone: string): string {
  const asIfUtc = Date.parse(`${wall}Z`);
  const offsetAt = (instant: number) => Date.parse(`${wallTime(instant, timeZone)}Z`) - instant;
  // The offset is applied twice, because it may change between the first guess and the answer.
  return new Date(asIfUtc - offsetAt(asIfUtc - offsetAt(asIfUtc))).toISOString();
}
