import { readEventBacklogs } from '../events/sql/backlog.ts';
import { readDeliveryHealth } from '../events/sql/deliveries.ts';
import { isMailStuck } from '../messages/queries.ts';
import { listDeadLetters } from '../orders/sql/dead-letters.ts';
import { salesWithPaymentTrouble } from '../payments/sql/follow-up.ts';
import type { Bound } from '../platform/sql/queries.ts';
import { addRefusalCounts, countEntries, pageOrderHistories, readRefusalCounts } from './report/queries.ts';

export const MONITORING_QUERIES = {
  listDeadLetters,
  readDeliveryHealth,
  readEventBacklogs,
  isMailStuck,
  addRefusalCounts,
  readRefusalCounts,
  countEntries,
  pageOrderHistories,
  salesWithPaymentTrouble,
};
export type MonitoringQueries = Bound<typeof MONITORING_QUERIES>;
