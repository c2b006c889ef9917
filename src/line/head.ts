import { ticketKeyOf } from '../contract/drand.ts';
import type { ItemProspects, Rank } from '../contract/line.ts';
import type { BeaconStatus } from '../contract/views.ts';
import type { Chance } from '../platform/chance.ts';
import type { Sale } from '../sales/sale.ts';
import type { Asks } from './asks.ts';
import type { Door } from './door.ts';
import { ticketOf } from './draw.ts';
import type { Entry } from './entry.ts';
import type { LineClock } from './line-clock.ts';
import { NEW_PACE, type Pace } from './pace.ts';

/** The state of a sale's line, apart from its entries and its claims on units. */
export interface LineHead extends LineClock, Pace {
  drawKey: string;
  salt: string;
  /** The first `size` entries were drawn. `madeFor` is the opening at which that happened. */
  draw: { size: number; madeFor: number } | null;
  /** A raffle with a beacon has closed its entries with this many, and is drawn once the promised round has come. */
  closedWith?: number;
  beacon?: Omit<BeaconStatus, 'roundAt'> & { roundAt: number };
  entries: number;
  lastPlace: number;
  waiting: number;
  /** This is the highest place that has been called. */
  serving: number;
  asks: Asks;
  /** The status names these places, under the first item of their turn. An entry that has not answered is asked anyway. */
  turnsToShow: Record<number, number[]>;
  /** An item that is missing here has enough for all who want it. This is there from a moment after the draw. */
  prospects?: Record<number, ItemProspects> | undefined;
  /** In a raffle, the entries up to this one have been told if they got nothing. */
  toldUpTo?: number;
  /** These had left when the others were told, or have since, and have come back. */
  stillToTell?: number[];
  /** A raffle's entrants have been told that this is the time of its draw, except for those in `toTellOfMove`. */
  drawAt?: number;
  toTellOfMove?: { after: number; upTo: number } | undefined;
  exclusionsHash?: string | undefined;
  /** A site's line has this from its opening, in place of asks and turns. */
  door?: Door | undefined;
}

export const newSecret = (chance: Chance) => chance.hex(32);

export function newHead(chance: Chance): LineHead {
  const counts = { entries: 0, lastPlace: 0, waiting: 0, serving: 0, stalledMs: 0, servedAt: 0 };
  return {
    drawKey: newSecret(chance),
    salt: newSecret(chance),
    draw: null,
    asks: {},
    turnsToShow: {},
    ...counts,
    ...NEW_PACE,
  };
}

export const haveEntriesClosed = ({ draw, closedWith }: LineHead) => Boolean(draw ?? closedWith);

/** Nobody asks after a site's visitors who do not come, so there only the places count that have not been reached. */
export const waitingIn = ({ door, lastPlace, waiting }: LineHead) => (door ? lastPlace - door.upTo : waiting);

export const ticketKeyIn = ({ drawKey, beacon }: LineHead) => ticketKeyOf(drawKey, beacon);

export const rankOf = (head: LineHead, { latePlace, entrant }: Entry): Rank =>
  latePlace ? { place: latePlace } : { ticket: ticketOf(ticketKeyIn(head), entrant) };

/** A draw of nobody is taken back if the opening is then moved into the future. A real draw always stands. */
export function drawStepDue(
  { draw, closedWith }: LineHead,
  { opensAt, isDrawHeld }: Pick<Sale, 'opensAt' | 'isDrawHeld'>,
  now: number,
): 'make' | 'take_back' | undefined {
  if (!draw) return now >= opensAt && !isDrawHeld && !closedWith ? 'make' : undefined;
  return draw.size === 0 && now < opensAt && draw.madeFor !== opensAt ? 'take_back' : undefined;
}

export const hasBeenToldOfLoss = ({ toldUpTo = 0, stillToTell }: LineHead, entry: number) =>
  entry <= toldUpTo && !stillToTell?.includes(entry);
