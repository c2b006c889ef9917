import { type Refusal, refuse } from '../../contract/refusals.ts';
import type { Store } from '../../platform/sql/store.ts';
import { type Entry, hasPlace, MAX_PLACES, turnOf } from '../entry.ts';
import type { LineHead } from '../head.ts';
import { inLineTransaction, type LineTransaction } from './line-transaction.ts';

/** Otherwise a buyer could keep units from everyone for good, by changing their choice just before each turn ends. */
const MAX_TURNS_GIVEN_BACK = 3;
const FULL = refuse('overloaded', 'The room is full.');
export const NOT_IN_ROOM = refuse('not_found', 'This buyer has not joined the room.');

/**
 * `enter` makes an entry unless the buyer has one. `choose` gives an entry this choice, and a place at the back if it has
 * none. `see` notes that the buyer knows of their turn.
 */
export type Visit = { buyer: string } & ({ kind: 'enter' | 'choose'; choice: string } | { kind: 'see' | 'leave' });

export function visitLine(store: Store, saleId: string, visits: Visit[], now: number) {
  return inLineTransaction(store, saleId, now, async (line) => {
    const entrants = await line.loadBuyers(visits.map(({ buyer }) => buyer));
    const results = visits.map((visit, index) =>
      line.isInForce ? apply(line, visit, entrants[index] as string) : refuse('closed'),
    );
    return { head: line.head, results };
  });
}

/** Creates the line if the sale has none, and makes its draw if that is due. */
export function openLine(store: Store, saleId: string, now: number): Promise<LineHead> {
  return inLineTransaction(store, saleId, now, async (line) => line.head);
}

function apply(line: LineTransaction, visit: Visit, entrant: string): Entry | Refusal {
  const entry = line.find(entrant);
  const isFull = Math.max(line.head.entries, line.head.lastPlace) >= MAX_PLACES;
  if (!entry) {
    if (visit.kind !== 'enter') return NOT_IN_ROOM;
    return isFull ? FULL : line.insert(entrant, visit.buyer, visit.choice);
  }
  if (entry.buyer === null) line.change(entry, { buyer: visit.buyer });

  const turn = turnOf(entry);
  if (visit.kind === 'leave') {
    if (hasPlace(entry)) line.change(entry, { state: 'left', turn: null });
  } else if (visit.kind === 'choose' && !hasPlace(entry)) {
    if (isFull) return FULL;
    line.change(entry, { state: 'waiting', choice: visit.choice, latePlace: line.takePlace(), turnsGivenBack: 0 });
  } else if (visit.kind === 'choose' && visit.choice !== entry.choice) {
    const turnsGivenBack = entry.turnsGivenBack + Number(turn !== undefined);
    if (turnsGivenBack > MAX_TURNS_GIVEN_BACK)
      return refuse('wrong_state', 'The choice has been changed in too many turns.');
    line.change(entry, { state: 'waiting', choice: visit.choice, turn: null, turnsGivenBack });
  } else if (turn && !turn.isSeen) {
    line.change(entry, { turn: JSON.stringify({ ...turn, isSeen: true }) });
  }
  return entry;
}
