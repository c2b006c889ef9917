import type { Bound } from '../platform/sql/queries.ts';
import type { OwnedTables } from '../platform/sql/store.ts';
import { auditMoney } from './sql/audit-money.ts';
import { dismissUnexplained, noteRefundedByHand, refundNow } from './sql/by-hand.ts';
import { beginAttempt, dropAttempt, followOrders, listDue, recheckAfterRestore, recordAnswer } from './sql/errands.ts';
import { keepProviderId, noteFailedStart, noteStarted, openPayment } from './sql/open-payment.ts';
import { listPayments, listUnexplained, paymentAlerts, readPayment } from './sql/read-payments.ts';
import { recordNotification } from './sql/record-notification.ts';

export const tables: OwnedTables = { payments: 'hashes', reversals: 'nobody', unexplained_payments: 'nobody' };
export const queries = {
  openPayment,
  keepProviderId,
  noteStarted,
  noteFailedStart,
  recordNotification,
  listDue,
  recordAnswer,
  beginAttempt,
  dropAttempt,
  followOrders,
  recheckAfterRestore,
  noteRefundedByHand,
  refundNow,
  dismissUnexplained,
  listPayments,
  readPayment,
  listUnexplained,
  paymentAlerts,
  auditMoney,
};
export type PaymentQueries = Bound<typeof queries>;
