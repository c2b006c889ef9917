import type { Sale } from '../sales/sale.ts';

export const MAX_PLACES = 2_000_000;

export interface Visit {
  ticket: string;
  /**
   * The buyer gets a new place if this is their present one. So `NO_PLACE` joins, a missed place rejoins, and undefined
   * only looks.
   */
  leaving: number | undefined;
}

/** `NO_PLACE` means that a buyer is not in the room, and `UNDRAWN` that they are in a draw which has not been made. */
export const NO_PLACE = 0;
export const UNDRAWN = -1;

/** Shows a room at one moment. */
export interface RoomSnapshot {
  /** This is true from the opening on. Nobody enters the draw after that. */
  isDrawn: boolean;
  drawSize: number;
  /** Counts the places that were given out, including those that were left. */
  length: number;
  /** Holds the JSON of a RoomProgress, and is empty before the first call. */
  progress: string;
  /** Has the place of each visit's buyer. */
  places: number[];
}

export interface RoomStore {
  visit(sale: Sale, visits: Visit[]): Promise<RoomSnapshot>;
  /** Does nothing if another caller has moved on from `before`. */
  saveProgress(sale: Sale, before: string, after: string): Promise<void>;
  tickets(sale: Sale, from: number, count: number): Promise<string[]>;
}
