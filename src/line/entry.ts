import type { Contact } from '../buyers/contact.ts';
import type { PlaceView } from '../contract/views.ts';
import type { Units } from '../sales/lines.ts';

const WAITING_STATES = ['waiting', 'away', 'blocked'] as const;

/**
 * All three have a place, but only `waiting` is served. An entry is `away` from being passed over until its next request,
 * and `blocked` while a list bars its buyer.
 */
export type WaitingState = (typeof WAITING_STATES)[number];

/** Those after `called` have no place any more. `erased` lost theirs when their buyer's data was erased. */
export type EntryState = WaitingState | 'called' | 'done' | 'missed' | 'left' | 'excluded' | 'erased';

/** A buyer has one entry in a sale's line. It is a place and a choice. */
export interface Entry {
  /** Counts the entries in the order of their making, from 1. */
  entry: number;
  entrant: string;
  /** An entry that was stored before format 6 learns its buyer when they return. An erased one has ''. */
  buyer: string | null;
  /** An entry without this has the place that the draw gives it. */
  latePlace: number | null;
  /** This is written by `formatChoice`. An entry from before format 13 may have none, and is not served until it has. */
  choice: string;
  /** A raffle's win is priced for this country, if the sale has its fees by country. */
  country: string | null;
  state: EntryState;
  /** Holds the JSON of a Turn while the entry is called. */
  turn: string | null;
  /** Counts the turns that kept units from others for nothing, since the entry got its place. */
  turnsGivenBack: number;
  /** An entry that has answered within the roll call's reach has been told to poll quickly. Any other has null. */
  answeredAt: number | null;
  passedOverAt: number | null;
  passedOverFor: PlaceView['passedOverFor'];
  contact: Contact | null;
  /** The entry was made from this range of addresses, and at this time. */
  network: string | null;
  joinedAt: number | null;
  /** This was the line's revision when the entry last changed. No two entries share one. */
  revision: number;
}

/** An entry begins like this at each new place. */
export const AT_A_NEW_PLACE = {
  state: 'waiting',
  turn: null,
  turnsGivenBack: 0,
  answeredAt: null,
  passedOverAt: null,
  passedOverFor: null,
} satisfies Partial<Entry>;

export interface Turn {
  lines: Units[];
  place: number;
  calledAt: number;
  /** A page takes up a turn that is `offered`, and says whether its buyer can see it. */
  stage: 'offered' | 'hidden' | 'shown';
  /** This is by the line's clock. While the turn is offered, it is the deadline for taking it up. */
  endsAt: number;
}

export const isWaitingState = (state: EntryState): state is WaitingState =>
  WAITING_STATES.some((each) => each === state);

export const isWaiting = ({ state }: Pick<Entry, 'state'>) => isWaitingState(state);

export const hasPlace = (entry: Entry) => isWaiting(entry) || entry.state === 'called';

export const turnOf = ({ turn }: Pick<Entry, 'turn'>): Turn | undefined => (turn ? JSON.parse(turn) : undefined);

export const formatChoice = (lines: Units[]) => lines.map(({ item, quantity }) => `${item}x${quantity}`).join(' ');

export function parseChoice(choice: string): Units[] {
  return (choice ? choice.split(' ') : []).map((line) => {
    const [item, quantity] = line.split('x');
    return { item: Number(item), quantity: Number(quantity) };
  });
}

export const ONE_OF_THE_ONLY_ITEM: Units[] = [{ item: 0, quantity: 1 }];
