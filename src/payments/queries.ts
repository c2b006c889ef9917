import type { Bound } from '../platform/sql/queries.ts';
import { followOrders, listDue, noteFault } from './sql/follow-up.ts';
import { dropUnstarted, noteStarted, openPayment } from './sql/open-payment.ts';
import { auditMoney, listPayments, readPayment } from './sql/read-payments.ts';
import { recordReport } from './sql/record-report.ts';

export const PAYMENT_QUERIES = {
  openPayment,
  noteStarted,
  dropUnstarted,
  recordReport,
  followOrders,
  listDue,
  noteFault,
  listPayments,
  readPayment,
  auditMoney,
};
export type PaymentQueries = Bound<typeof PAYMENT_QUERIES>;
