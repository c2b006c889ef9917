// The server and every page apply these rules to the same public figures, so they agree without asking each other.

import type { PlaceView, RoomStatus } from './views.ts';

/** With its jitter, this shows a change within three seconds. */
export const QUICK_POLL_SECONDS = 2;
/** A page that has polled a status which names it has this long to get its request through. */
export const ANSWER_WITHIN_MS = 15_000;
/** An entry goes to the back once it has given this many turns back. */
export const MAX_TURNS_GIVEN_BACK = 3;
/** The published formula of the draw cuts each hash to this many characters of base64url. */
export const DRAW_HASH_LENGTH = 12;

/** A drawn entry is ranked by its ticket, which needs no list of the others. Any other has a place of its own. */
export type Rank = { ticket: string } | { place: number };

export const reaches = ({ upTo, upToTicket }: { upTo: number; upToTicket: string | null }, rank: Rank) =>
  'place' in rank ? rank.place <= upTo : upToTicket !== null && rank.ticket <= upToTicket;

export function isBefore(a: Rank, b: Rank): boolean {
  if ('ticket' in a) return !('ticket' in b) || a.ticket < b.ticket;
  return 'place' in b && a.place < b.place;
}

export type ItemProspects = Omit<NonNullable<RoomStatus['prospects']>[number], 'sku'>;
type Prospects = NonNullable<PlaceView['prospects']>;

const FROM_WORST: Prospects[] = ['none', 'very_unlikely', 'possible', 'good'];

/** A choice is as likely as its scarcest item. This gives null for an entry that has no choice. */
export function prospectsAt(place: number, lines: (ItemProspects & { quantity: number })[]): Prospects | null {
  const ofLines = lines.map(({ quantity, unsold = quantity, goodUpTo = place, possibleUpTo = place }): Prospects => {
    if (quantity > unsold) return 'none';
    return place <= goodUpTo ? 'good' : place <= possibleUpTo ? 'possible' : 'very_unlikely';
  });
  return FROM_WORST.find((prospects) => ofLines.includes(prospects)) ?? null;
}

/** This holds only with good prospects. Otherwise the wait depends on what others do, and any figure would be a guess. */
export const waitSecondsAt = (place: number, serving: number, admitPerSecond: number) =>
  Math.ceil(Math.max(0, place - serving) / admitPerSecond) + QUICK_POLL_SECONDS;
