import type { Bound } from '../platform/sql/queries.ts';
import { finishOutbox } from '../sales/sql/outbox.ts';
import { listSales, readStock } from '../sales/sql/read-sales.ts';
import { deadLetterPurchase, dismissDeadLetters, listDeadLetters } from './sql/dead-letters.ts';
import { hasDetails, readDetails, saveDetails } from './sql/details.ts';
import { ordersChangedAfter, ordersOfBuyerAnywhere } from './sql/list-orders.ts';
import { ordersOfBuyers, pageLatestOrders, pageOrderKeys, pageOrders } from './sql/read-orders.ts';
import { readOutbox } from './sql/read-outbox.ts';
import { record } from './sql/record.ts';
import { changesOfOrder, searchOrders } from './sql/search-orders.ts';
import { expireDue, salesWithHolds, settle } from './sql/settle.ts';
import { tally } from './sql/tally.ts';

export const ORDER_QUERIES = {
  record,
  settle,
  expireDue,
  salesWithHolds,
  ordersOfBuyers,
  pageOrders,
  pageLatestOrders,
  pageOrderKeys,
  searchOrders,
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
  readStock,
  listSales,
  readOutbox,
  finishOutbox,
};
export type OrderQueries = Bound<typeof ORDER_QUERIES>;
