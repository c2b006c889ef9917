import { pageLatestOrders } from '../orders/sql/read-orders.ts';
import type { Bound } from '../platform/sql/queries.ts';
import type { OwnedTables } from '../platform/sql/store.ts';
import { readSale } from '../sales/sql/read-sales.ts';
import type { Entry } from './entry.ts';
import { drawWithBeacon, pageEntrants, promiseRound } from './sql/beacon.ts';
import { moveDoor, passDoor } from './sql/door.ts';
import { listExcluded, pageChangedEntries, setExcluded } from './sql/exclusions.ts';
import { copyOldEntries, listOldRooms, readOldRoom } from './sql/old-rooms.ts';
import {
  entriesOfBuyerAnywhere,
  eraseEntries,
  eraseMailboxes,
  findBuyersOfEntries,
  pageNamedEntries,
} from './sql/personal-data.ts';
import { passOverForLimit, tellLosers, tellOfMove } from './sql/raffle.ts';
import { entriesOfBuyers, itemsInEntries, listLines, readEntries, readLine, readLineChanges } from './sql/read-line.ts';
import { serveLine } from './sql/serve.ts';
import { buyInTurn, passOver, setBlocked, withdrawTurns } from './sql/turns.ts';
import { openLine, visitLine } from './sql/visits.ts';

declare module '../platform/sql/store.ts' {
  interface Tables {
    entries: Entry & { saleKey: number };
    entry_mailboxes: { saleKey: number; mailboxTag: string; entry: number };
  }
}

export const tables: OwnedTables = {
  entries: 'buyers',
  entry_mailboxes: 'buyers',
  room_joins: 'hashes',
  rooms: 'nobody',
  draw_keys: 'nobody',
};
export const queries = {
  openLine,
  visitLine,
  serveLine,
  moveDoor,
  passDoor,
  passOver,
  setBlocked,
  withdrawTurns,
  listExcluded,
  buyInTurn,
  passOverForLimit,
  tellLosers,
  tellOfMove,
  pageEntrants,
  promiseRound,
  drawWithBeacon,
  pageChangedEntries,
  setExcluded,
  readLine,
  readLineChanges,
  readEntries,
  entriesOfBuyers,
  listLines,
  itemsInEntries,
  findBuyersOfEntries,
  entriesOfBuyerAnywhere,
  pageNamedEntries,
  eraseEntries,
  eraseMailboxes,
  readSale,
  pageLatestOrders,
  listOldRooms,
  readOldRoom,
  copyOldEntries,
};
export type LineQueries = Bound<typeof queries>;
