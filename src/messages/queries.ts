import { describeNotices } from '../events/sql/subjects.ts';
import type { Bound } from '../platform/sql/queries.ts';
import type { OwnedTables } from '../platform/sql/store.ts';
import { feedMessages, queueCode } from './sql/feed.ts';
import { deleteMessages, findAccountsOfCodes, messagesOfBuyer, messagesOfSale } from './sql/personal-data.ts';
import { claimMessages, listMessages, pruneMessages, readHeads, resendFailed } from './sql/queue.ts';
import { countTexts, spendText, unspendText } from './sql/text-counts.ts';

export const tables: OwnedTables = { messages: 'buyers', text_counts: 'nobody' };
export const queries = {
  spendText,
  unspendText,
  countTexts,
  queueCode,
  feedMessages,
  claimMessages,
  readHeads,
  describeNotices,
  listMessages,
  resendFailed,
  pruneMessages,
  findAccountsOfCodes,
  messagesOfBuyer,
  messagesOfSale,
  deleteMessages,
};
export type MessageQueries = Bound<typeof queries>;
