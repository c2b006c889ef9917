import type { Sale } from '../sales/sale.ts';
import { type Chosen, chooseTurns, supplyOf } from './choosing.ts';
import type { LineHead } from './head.ts';
import type { LineCopy } from './line-copy.ts';
import { slowAnswerMs } from './pace.ts';
import { surveyProspects } from './prospects.ts';
import { extendReach, reachFor } from './reach.ts';

/** The caller works this out from its copy of the line. The transaction checks it against what has changed since. */
export interface Plan extends Chosen {
  /** The copy had this revision, and these free units. */
  revision: number;
  free: number[];
  /** These items' asks go further now. `lastDrawn` is the entry that has the last ticket within the reach. */
  reach: { item: number; upTo: number; lastDrawn: number | undefined }[];
  prospects: LineHead['prospects'];
}

/** A line that is not open asks and calls nobody, but its prospects still follow the stock. */
export function planLine(sale: Sale, copy: LineCopy, isOpen: boolean, maxCalls: number, now: number): Plan {
  const { head } = copy.state;
  const supply = supplyOf(copy.state);
  const chosen = chooseTurns(supply, copy.waiters(), isOpen ? maxCalls : 0);
  const callsByDeadline = (sale.room.admitPerSecond * slowAnswerMs(head, now)) / 1000;
  // Nobody need be there for a raffle, so its roll call reaches only as far as its winners.
  const reach = isOpen && sale.entry === 'room' ? reachFor(supply, copy.waiters(), callsByDeadline) : {};
  for (const turn of [...copy.turns.values(), ...chosen.calls]) extendReach(reach, turn);
  return {
    ...chosen,
    isUnfinished: isOpen && chosen.isUnfinished,
    revision: copy.revision,
    free: supply.free,
    reach: Object.entries(reach)
      .map(([item, upTo]) => ({ item: Number(item), upTo, lastDrawn: copy.lastDrawnUpTo(upTo) }))
      .filter(({ item, upTo }) => upTo > (head.asks[item]?.upTo ?? 0)),
    prospects: surveyProspects(supply, sale.items, copy.waiters()),
  };
}

export function changesAnything(
  { calls, reach, spare, prospects }: Plan,
  { state: { head, claims } }: LineCopy,
): boolean {
  return (
    calls.length + reach.length > 0 ||
    JSON.stringify([spare, prospects]) !== JSON.stringify([claims.spare, head.prospects])
  );
}
