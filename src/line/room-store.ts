import type { Sale } from '../sales/sale.ts';

export const MAX_PLACES = 2_000_000;

export interface Visit {
  ticket: string;
  /** `NO_PLACE` joins unless in the room; a place goes to the back if still there; undefined only looks. */
  leaving: number | undefined;
}

/** The place of one who is not in the room, and of one who is in a draw that has not been made. */
export const NO_PLACE = 0;
export const UNDRAWN = -1;

/** One moment of a room. */
export interface RoomSnapshot {
  /** From the opening on. Nobody enters the draw after it. */
  isDrawn: boolean;
  drawSize: number;
  /** Places given out, left ones too. */
  length: number;
  /** JSON of Progress; empty before the first call. */
  progress: string;
  /** One for each visit. */
  places: number[];
}

export interface RoomStore {
  visit(sale: Sale, visits: Visit[]): Promise<RoomSnapshot>;
  /** Does nothing if another caller has moved on from `before`. */
  saveProgress(sale: Sale, before: string, after: string): Promise<void>;
  tickets(sale: Sale, from: number, count: number): Promise<string[]>;
}
