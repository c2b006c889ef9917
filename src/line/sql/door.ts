import { reaches } from '../../contract/line.ts';
import { type Refusal, refuse } from '../../contract/refusals.ts';
import type { Store } from '../../platform/sql/store.ts';
import { advance, type Door, fill, GOOD_FOR_MS, hasLapsed, mark, newDoor } from '../door.ts';
import { ticketOf } from '../draw.ts';
import { type Entry, isWaiting } from '../entry.ts';
import { rankOf, ticketKeyIn } from '../head.ts';
import { slowAnswerMs } from '../pace.ts';
import { inLineTransaction, type LineTransaction } from './line-transaction.ts';

const NOT_YET = refuse('not_your_turn');
const NO_PLACE = refuse('not_found', 'This visitor has no place, or it has lapsed.');

/** Gives the door as it is now, unless it is shut. */
function openDoorOf(line: LineTransaction, now: number) {
  const { head } = line;
  const { site } = line.orders.terms;
  if (!site || !head.draw || line.isPaused || !line.isInForce) return undefined;
  const facts = {
    lastPlace: head.lastPlace,
    perSecond: site.admitPerMinute / 60,
    longestSleepMs: slowAnswerMs(head, now),
  };
  head.door ??= newDoor(facts.perSecond, now);
  fill(head.door, facts, now);
  return { door: head.door, facts };
}

/** `next` has the drawn entries that follow the place `after`, in order. The reach goes no further among the drawn. */
export function moveDoor(store: Store, saleId: string, after: number, next: number[], now: number): Promise<void> {
  return inLineTransaction(store, saleId, now, async (line) => {
    const { door, facts } = openDoorOf(line, now) ?? {};
    if (!door || !facts || door.upTo !== after) return;
    const isDrawCovered = after + next.length >= (line.head.draw?.size ?? 0);
    advance(door, isDrawCovered ? facts : { ...facts, lastPlace: after + next.length }, now);
    const [last] = (await line.loadNumbers(next.slice(0, door.upTo - after).slice(-1))).values();
    if (last) door.upToTicket = ticketOf(ticketKeyIn(line.head), last.entrant);
    mark(door);
  });
}

export interface AtTheDoor {
  buyer: string;
  /** Only a visitor who has just passed the guards of a join may go in without a place. */
  mayWalkIn: boolean;
}

/** Gives null for each visitor who may go in. */
export function passDoor(store: Store, saleId: string, visitors: AtTheDoor[], now: number) {
  return inLineTransaction(store, saleId, now, async (line) => {
    const door = openDoorOf(line, now)?.door;
    return (await line.loadBuyers(visitors.map(({ buyer }) => buyer))).map((entrant, index): Refusal | null => {
      const entry = line.find(entrant);
      // An answer may have been lost, and a second tab comes for the same place.
      if (entry && wasJustLetIn(entry, now)) return null;
      if (entry && isWaiting(entry)) return door ? redeem(line, door, entry, now) : NOT_YET;
      return door && visitors[index]?.mayWalkIn && walkIn(door, line.head.lastPlace) ? null : NO_PLACE;
    });
  });
}

export const wasJustLetIn = ({ state, answeredAt }: Entry, now: number) =>
  state === 'done' && now < (answeredAt ?? 0) + GOOD_FOR_MS;

function redeem(line: LineTransaction, door: Door, entry: Entry, now: number): Refusal | null {
  const rank = rankOf(line.head, entry);
  if (!reaches(door, rank)) return NOT_YET;
  if (entry.answeredAt === null) {
    if (hasLapsed(door, rank)) {
      line.change(entry, { state: 'missed' });
      return NO_PLACE;
    }
    // A visitor counts as soon as they come. So the reach stands still while many wait for the bucket.
    door.credit--;
    door.arrived++;
    line.change(entry, { answeredAt: now });
  }
  if (!takeFromBucket(door)) return NOT_YET;
  line.change(entry, { state: 'done', answeredAt: now });
  return null;
}

/** With nobody waiting and room in the rate, a visitor needs no place. */
function walkIn(door: Door, lastPlace: number): boolean {
  if (door.upTo < lastPlace || door.credit < 1 || !takeFromBucket(door)) return false;
  door.credit--;
  return true;
}

function takeFromBucket(door: Door): boolean {
  if (door.bucket < 1) return false;
  door.bucket--;
  door.letIn++;
  return true;
}
