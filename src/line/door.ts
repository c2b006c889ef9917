// A site's line has no units and no turns. Its places are reached in order, and each is redeemed from a bucket.

import { type Rank, reaches } from '../contract/line.ts';

/** A place that has been reached stays good for this long, and so does one that has been redeemed. */
export const GOOD_FOR_MS = 600_000;
const MARK_EVERY_MS = 30_000;
/** The door is moved much more often than this, so a longer gap was an outage. */
const LONGEST_STEP_MS = 2000;
/** With this much in the bucket, no ten seconds get more than one and a half times the rate. */
const BUCKET_SECONDS = 5;
/** The reach sets out to use up the credit in this time. Pages notice it sooner, so it does not overshoot. */
const CATCH_UP_SECONDS = 4;
/** This keeps the rate up while one visitor in fifteen comes. */
const MOST_CREDIT_SECONDS = 60;
/** Until every page has heard of the draw, silence does not mean absence. */
const CREDIT_SECONDS_AT_FIRST = 8;
const PACE_SMOOTHED_OVER = { seconds: 15, visitors: 20 };

interface Reach {
  upTo: number;
  upToTicket: string | null;
}

export interface Door extends Reach {
  /** The next place has been reached by this fraction. */
  partOfNext: number;
  /** So many may go in at once. */
  bucket: number;
  /** The rate has allowed so many more visitors than have come. The reach grows with it, so faster when many stay away. */
  credit: number;
  filledAt: number;
  /** The door has been moving for this long. Places lapse by this clock, so a pause or an outage costs nobody theirs. */
  ranMs: number;
  movedAt: number;
  /** Each says how far the reach had come by a time. */
  marks: (Reach & { ranMs: number })[];
  lapsed: Reach;
  placesPerSecond: number;
  /** So many reached places have had their visitor come. */
  arrived: number;
  letIn: number;
}

const NOWHERE: Reach = { upTo: 0, upToTicket: null };

export function newDoor(perSecond: number, now: number): Door {
  // The reach sets out at the rate itself, which is right if everyone is there.
  const credit = Math.max(1, CATCH_UP_SECONDS * perSecond);
  const counts = { partOfNext: 0, bucket: credit, credit, ranMs: 0, arrived: 0, letIn: 0 };
  return { ...NOWHERE, ...counts, filledAt: now, movedAt: now, marks: [], lapsed: NOWHERE, placesPerSecond: perSecond };
}

interface Line {
  lastPlace: number;
  perSecond: number;
  /** A page may sleep for this long. */
  longestSleepMs: number;
}

export function fill(door: Door, { lastPlace, perSecond, longestSleepMs }: Line, now: number): void {
  const worthOf = (seconds: number) => Math.max(1, seconds * perSecond);
  const earned = Math.min(worthOf(BUCKET_SECONDS), (Math.max(0, now - door.filledAt) * perSecond) / 1000);
  const whileAnyWait = door.ranMs < longestSleepMs ? CREDIT_SECONDS_AT_FIRST : MOST_CREDIT_SECONDS;
  door.bucket = Math.min(worthOf(BUCKET_SECONDS), door.bucket + earned);
  door.credit = Math.min(worthOf(door.upTo < lastPlace ? whileAnyWait : BUCKET_SECONDS), door.credit + earned);
  door.filledAt = now;
}

/** Moves `upTo` on. The caller then sets `upToTicket`, and calls `mark`. */
export function advance(door: Door, { lastPlace, perSecond }: Line, now: number): void {
  const seconds = Math.min(LONGEST_STEP_MS, Math.max(0, now - door.movedAt)) / 1000;
  const pace = door.credit < 1 ? 0 : door.credit / CATCH_UP_SECONDS;
  const reach = Math.min(lastPlace, door.upTo + door.partOfNext + pace * seconds);
  const shownPace = reach < lastPlace ? pace : perSecond;
  const smoothedOver = Math.max(PACE_SMOOTHED_OVER.seconds, PACE_SMOOTHED_OVER.visitors / perSecond);
  door.placesPerSecond += ((shownPace - door.placesPerSecond) * seconds) / smoothedOver;
  Object.assign(door, { upTo: Math.floor(reach), partOfNext: reach % 1, movedAt: now });
  door.ranMs += seconds * 1000;
}

/** A mark bears the end of the half minute that it covers, so no place lapses early. */
export function mark(door: Door): void {
  const { upTo, upToTicket, marks } = door;
  const ranMs = Math.ceil(door.ranMs / MARK_EVERY_MS) * MARK_EVERY_MS;
  if (upTo > (marks.at(-1) ?? door.lapsed).upTo)
    door.marks = [...marks.filter((each) => each.ranMs < ranMs), { upTo, upToTicket, ranMs }];
  if (door.marks[0] && door.ranMs >= door.marks[0].ranMs + GOOD_FOR_MS) door.lapsed = door.marks.shift() as Reach;
}

export const hasLapsed = (door: Door, rank: Rank) => reaches(door.lapsed, rank);

export const isAtRest = (door: Door | undefined, lastPlace: number) =>
  (door?.upTo ?? 0) >= lastPlace && !door?.marks.length;
