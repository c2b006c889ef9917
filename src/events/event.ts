import type { OrderEvent } from '../contract/events.ts';
import { formatTime } from '../contract/time.ts';
import type { Order } from '../orders/order.ts';
import { type SaleOfOrder, viewOrder } from '../orders/order.ts';
import type { OutboxEntry } from '../orders/sql/read-outbox.ts';

function eventOf(sale: SaleOfOrder, order: Order, at: number): OrderEvent {
  return {
    type: `order.${order.state}` as OrderEvent['type'],
    timestamp: formatTime(at),
    data: viewOrder(sale, order),
  };
}

/** An event has the same id however often and wherever it is sent. The order's tag is unique across sales. */
export const eventIdOf = ({ data }: OrderEvent) => `evt_${data.id.slice(-16)}_${data.version}`;

export function eventsIn(entries: OutboxEntry[]): OrderEvent[] {
  return entries.flatMap(({ sale, at, changes }) =>
    changes.filter(({ isEvent }) => isEvent).map(({ order }) => eventOf(sale, order, at)),
  );
}
