import type { Bound } from '../platform/sql/queries.ts';
import type { Entry } from './entry.ts';
import { pageEntries, setExcluded } from './sql/exclusions.ts';
import { copyOldEntries, listOldRooms, readOldRoom } from './sql/old-rooms.ts';
import { tellLosers } from './sql/raffle.ts';
import { entriesOfBuyers, listLines, readEntries, readLine, readLineChanges } from './sql/read-line.ts';
import { buyInTurn, serveLine } from './sql/turns.ts';
import { openLine, visitLine } from './sql/visits.ts';

declare module '../platform/sql/store.ts' {
  interface Tables {
    entries: Entry & { saleKey: number };
    entry_mailboxes: { saleKey: number; mailboxTag: string; entry: number };
  }
}

export const LINE_QUERIES = {
  openLine,
  visitLine,
  serveLine,
  buyInTurn,
  tellLosers,
  pageEntries,
  setExcluded,
  readLine,
  readLineChanges,
  readEntries,
  entriesOfBuyers,
  listLines,
  listOldRooms,
  readOldRoom,
  copyOldEntries,
};
export type LineQueries = Bound<typeof LINE_QUERIES>;
