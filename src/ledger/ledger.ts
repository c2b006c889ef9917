import { messageOf, Outage } from '../runtime/errors.ts';
import * as accounts from './accounts.ts';
import { listActions, logAction } from './actions.ts';
import * as deadLetters from './dead-letters.ts';
import * as deliveries from './deliveries.ts';
import * as deployment from './deployment.ts';
import { readEventBacklogs } from './event-backlog.ts';
import * as lists from './lists.ts';
import { checkFormat, migrate } from './migrate.ts';
import * as outbox from './outbox.ts';
import * as readOrders from './read-orders.ts';
import * as readSales from './read-sales.ts';
import { record } from './record.ts';
import * as rooms from './rooms.ts';
import * as saveSale from './save-sale.ts';
import { changesOfOrder, searchOrders } from './search-orders.ts';
import { editRules, readSettings, saveSettings } from './settings.ts';
import { expireDue, settle } from './settle.ts';
import type { Store } from './store.ts';

import { tally } from './tally.ts';

const OPERATIONS = {
  migrate,
  checkFormat,
  record,
  settle,
  expireDue,
  tally,
  saveSale: saveSale.saveSale,
  saveEdit: saveSale.saveEdit,
  setPaused: saveSale.setPaused,
  readSale: readSales.readSale,
  readStock: readSales.readStock,
  listSales: readSales.listSales,
  salesWithHolds: readSales.salesWithHolds,
  ordersOfBuyers: readOrders.ordersOfBuyers,
  pageOrders: readOrders.pageOrders,
  pageLatestOrders: readOrders.pageLatestOrders,
  pageOrderKeys: readOrders.pageOrderKeys,
  readOutbox: outbox.readOutbox,
  finishOutbox: outbox.finishOutbox,
  discardOutbox: outbox.discardOutbox,
  writeOutboxFor: outbox.writeOutboxFor,
  readEventBacklogs,
  ...deployment,
  searchOrders,
  changesOfOrder,
  logAction,
  listActions,
  ...deadLetters,
  readSettings,
  saveSettings,
  editRules,
  writeListPart: lists.writeListPart,
  readListPart: lists.readListPart,
  switchList: lists.switchList,
  setListEntry: lists.setListEntry,
  ...accounts,
  ...rooms,
  ...deliveries,
  close: ({ db }: Store) => db.destroy(),
};

type Operations = typeof OPERATIONS;

/** The only truth about sales and orders. Every call takes and gives JSON data, and fails with Outage if SQL is away. */
export type Ledger = {
  [Name in keyof Operations]: Operations[Name] extends (store: Store, ...args: infer Args) => infer Result
    ? (...args: Args) => Result
    : never;
};

export type Run = (operation: string, args: unknown[]) => Promise<unknown>;

export function runOn(store: Store): Run {
  return async (operation, args) => {
    try {
      return await Reflect.apply(OPERATIONS[operation as keyof Operations], undefined, [store, ...args]);
    } catch (error) {
      if (error instanceof Outage || !store.dialect.isOutage(error)) throw error;
      throw new Outage(`SQL: ${messageOf(error)}`);
    }
  };
}

export function ledgerOver(run: Run): Ledger {
  const methods = Object.keys(OPERATIONS).map((name) => [name, (...args: unknown[]) => run(name, args)]);
  return Object.fromEntries(methods);
}
