import type { Bound } from '../platform/sql/queries.ts';
import { stopReminders } from '../reminders/queries.ts';
import { eraseCopies, findCopiesOfBuyer, findCopiesOfSale } from './sql/copies.ts';
import { eraseAccount, eraseEntries, eraseOrders } from './sql/erase.ts';
import { readBuyer } from './sql/read-buyer.ts';
import { finishErasing, pageNamedEntries, pageNamedOrders, salesToErase, saveRetention } from './sql/retention.ts';

export const PRIVACY_QUERIES = {
  readBuyer,
  findCopiesOfBuyer,
  findCopiesOfSale,
  eraseCopies,
  eraseOrders,
  eraseEntries,
  eraseAccount,
  stopReminders,
  saveRetention,
  salesToErase,
  pageNamedOrders,
  pageNamedEntries,
  finishErasing,
};
export type PrivacyQueries = Bound<typeof PRIVACY_QUERIES>;
