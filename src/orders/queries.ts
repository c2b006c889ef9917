import type { Bound } from '../platform/sql/queries.ts';
import type { OwnedTables } from '../platform/sql/store.ts';
import { salesWithHolds } from '../sales/sql/item-rows.ts';
import { finishOutbox } from '../sales/sql/outbox.ts';
import { listSales, readStock } from '../sales/sql/read-sales.ts';
import {
  deadLetterPurchase,
  deleteDeadLetter,
  dismissDeadLetters,
  findDeadLetters,
  listDeadLetters,
} from './sql/dead-letters.ts';
import { hasDetails, readDetails, saveDetails } from './sql/details.ts';
import { changesOfOrder } from './sql/history.ts';
import { ordersChangedAfter, ordersOfBuyerAnywhere } from './sql/list-orders.ts';
import { eraseOrders, findBuyersOfOrders, pageNamedOrders } from './sql/personal-data.ts';
import { ordersOfBuyers, pageLatestOrders, pageOrderKeys, pageOrders } from './sql/read-orders.ts';
import { readOutbox } from './sql/read-outbox.ts';
import { record } from './sql/record.ts';
import { pageFilteredOrders, searchOrders } from './sql/search-orders.ts';
import { expireDue, nextHoldEnd, settle } from './sql/settle.ts';
import { itemsInOrders, readTakings } from './sql/takings.ts';
import { tally } from './sql/tally.ts';

export const tables: OwnedTables = {
  orders: 'buyers',
  order_details: 'buyers',
  dead_letters: 'buyers',
  order_changes: 'nobody',
};
export const queries = {
  record,
  settle,
  expireDue,
  salesWithHolds,
  nextHoldEnd,
  ordersOfBuyers,
  pageOrders,
  pageLatestOrders,
  pageOrderKeys,
  searchOrders,
  pageFilteredOrders,
  readTakings,
  itemsInOrders,
  changesOfOrder,
  ordersOfBuyerAnywhere,
  ordersChangedAfter,
  tally,
  saveDetails,
  readDetails,
  hasDetails,
  deadLetterPurchase,
  listDeadLetters,
  dismissDeadLetters,
  findDeadLetters,
  deleteDeadLetter,
  findBuyersOfOrders,
  pageNamedOrders,
  eraseOrders,
  readStock,
  listSales,
  readOutbox,
  finishOutbox,
};
export type OrderQueries = Bound<typeof queries>;
