import type { Terms } from '../sales/sale.ts';

/**
 * A call is a group of people whose turns began together. They hold the places after the previous call's, up to `upTo`.
 */
interface Call {
  upTo: number;
  endsAt: number;
  /** This is an estimate, because orders are counted but not traced to their turns. */
  bought: number;
}

/** Records how far a room has got with calling people. */
export interface RoomProgress {
  startedAt: number;
  at: number;
  serving: number;
  /** Every turn up to this place has ended. */
  lapsedUpTo: number;
  calls: Call[];
  orderCount: number;
  /** These two count the recent turns that have ended, and how many of them bought. */
  turns: number;
  bought: number;
  /** This is the number of calls that `admitPerSecond` has allowed but that were not made. */
  credit: number;
}

export interface RoomFacts {
  now: number;
  isPaused: boolean;
  room: Terms['room'];
  lineLength: number;
  freeUnits: number;
  orderCount: number;
}

const RECENT_TURNS = 500;
/** Until turns have ended, everyone is expected to buy. This is how many turns that belief is worth. */
const PRIOR_TURNS = 2;
const MAX_LIVE_CALLS = 100;

export function firstProgress({ now, orderCount, room }: RoomFacts): RoomProgress {
  return {
    startedAt: now,
    at: now,
    serving: 0,
    lapsedUpTo: 0,
    calls: [],
    orderCount,
    turns: 0,
    bought: 0,
    credit: room.admitPerSecond / 4,
  };
}

/** Ends the turns whose time is up, and calls as many more people as the free units can serve. */
export function advance(before: RoomProgress, facts: RoomFacts): RoomProgress {
  const { now, room } = facts;
  const next = { ...structuredClone(before), at: now, orderCount: facts.orderCount };
  const elapsedMs = Math.max(0, now - before.at);
  shareOut(next, facts.orderCount - before.orderCount);
  if (facts.isPaused) {
    for (const call of next.calls) call.endsAt += elapsedMs;
    return next;
  }
  endTurns(next, now);
  next.credit = Math.min(room.admitPerSecond, next.credit + (elapsedMs * room.admitPerSecond) / 1000);
  const count = Math.min(wanted(next, facts.freeUnits), Math.floor(next.credit), facts.lineLength - next.serving);
  if (count <= 0) return next;

  next.credit -= count;
  next.serving += count;
  const last = next.calls.at(-1);
  const turnMs = room.turnSeconds * 1000;
  // Rounding a turn's end up lets calls merge, which bounds their number.
  if (last && last.endsAt >= now + turnMs) last.upTo = next.serving;
  else next.calls.push({ upTo: next.serving, endsAt: now + turnMs + Math.floor(turnMs / MAX_LIVE_CALLS), bought: 0 });
  return next;
}

/** Counts, for each call that is still running, the people who have not bought yet. */
function undecided({ calls, lapsedUpTo }: RoomProgress): number[] {
  return calls.map((call, index) => call.upTo - (calls[index - 1]?.upTo ?? lapsedUpTo) - call.bought);
}

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

function shareOut(progress: RoomProgress, newOrders: number): void {
  const people = undecided(progress);
  const share = Math.min(1, Math.max(0, newOrders) / Math.max(1e-9, sum(people)));
  for (const [index, call] of progress.calls.entries()) call.bought += (people[index] as number) * share;
}

function endTurns(progress: RoomProgress, now: number): void {
  for (let call = progress.calls[0]; call && call.endsAt <= now; call = progress.calls[0]) {
    const size = call.upTo - progress.lapsedUpTo;
    const kept = Math.min(1, RECENT_TURNS / (progress.turns + size));
    progress.turns = (progress.turns + size) * kept;
    progress.bought = (progress.bought + call.bought) * kept;
    progress.lapsedUpTo = call.upTo;
    progress.calls.shift();
  }
}

/**
 * Calls one standard deviation more people than are expected to be needed. Otherwise the last few units would each take
 * several turns.
 */
function wanted(progress: RoomProgress, freeUnits: number): number {
  const buyingShare = (progress.bought + PRIOR_TURNS) / (progress.turns + PRIOR_TURNS);
  const margin = Math.sqrt(freeUnits * Math.max(0, 1 - buyingShare));
  return Math.round((freeUnits + margin) / buyingShare - sum(undecided(progress)));
}

export function turnEndOf({ calls, lapsedUpTo }: RoomProgress, place: number): number | undefined {
  return place > lapsedUpTo ? calls.find((call) => place <= call.upTo)?.endsAt : undefined;
}
