import Type, { type Static } from 'typebox';
import { ORDER_STATES } from '../contract/order-states.ts';
import { Choice, Strict, Time } from '../contract/schema.ts';
import { parseTime } from '../contract/time.ts';
import { pagesOf } from '../platform/sql/store.ts';
import type { OrderQueries } from './queries.ts';
import type { Filter } from './sql/search-orders.ts';
import type { StoredOrder } from './tables.ts';

export type { Filter };

export const FilterQuery = Strict({
  state: Type.Optional(Choice(ORDER_STATES)),
  shipped: Type.Optional(Choice(['true', 'false'])),
  from: Type.Optional(Time),
  until: Type.Optional(Time),
});

/** `from` and `until` are about when an order was made. The second is itself left out. */
export const filterOf = ({ state, shipped, from, until }: Static<typeof FilterQuery>): Filter => ({
  state,
  isShipped: shipped && shipped === 'true',
  from: from ? parseTime('from', from) : undefined,
  until: until ? parseTime('until', until) : undefined,
});

/** Reads a sale's orders for a file, the oldest first. */
export const pagesOfOrders = (queries: Pick<OrderQueries, 'pageFilteredOrders'>, saleId: string, filter: Filter) =>
  pagesOf<StoredOrder>((last) => queries.pageFilteredOrders(saleId, filter, last?.seq ?? 0));
