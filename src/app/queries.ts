import { ADMISSION_QUERIES } from '../admission/queries.ts';
import { BUYER_QUERIES } from '../buyers/queries.ts';
import { EVENT_QUERIES } from '../events/queries.ts';
import { LINE_QUERIES } from '../line/queries.ts';
import { MESSAGE_QUERIES } from '../messages/queries.ts';
import { MONITORING_QUERIES } from '../monitoring/queries.ts';
import { NODE_QUERIES } from '../nodes/queries.ts';
import { ORDER_QUERIES } from '../orders/queries.ts';
import { PAYMENT_QUERIES } from '../payments/queries.ts';
import { checkFormat, migrate } from '../platform/sql/migrate.ts';
import type { Store } from '../platform/sql/store.ts';
import { PRIVACY_QUERIES } from '../privacy/queries.ts';
import { REMINDER_QUERIES } from '../reminders/queries.ts';
import { SALE_QUERIES } from '../sales/queries.ts';
import { STAFF_QUERIES } from '../staff/queries.ts';
import { STOREFRONT_QUERIES } from '../storefront/queries.ts';
import { MIGRATIONS } from './migrations/index.ts';

/** Every feature's queries. The SQLite thread finds a query by these names. */
export const QUERIES = {
  format: {
    migrate: (store: Store) => migrate(store, MIGRATIONS),
    check: (store: Store) => checkFormat(store, MIGRATIONS),
  },
  staff: STAFF_QUERIES,
  sales: SALE_QUERIES,
  admission: ADMISSION_QUERIES,
  storefront: STOREFRONT_QUERIES,
  buyers: BUYER_QUERIES,
  orders: ORDER_QUERIES,
  line: LINE_QUERIES,
  reminders: REMINDER_QUERIES,
  nodes: NODE_QUERIES,
  events: EVENT_QUERIES,
  payments: PAYMENT_QUERIES,
  messages: MESSAGE_QUERIES,
  privacy: PRIVACY_QUERIES,
  monitoring: MONITORING_QUERIES,
};
