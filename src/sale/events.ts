import { type Order, viewOrder } from './order.ts';
import type { Sale } from './sale.ts';
import { formatTime } from './time.ts';
import type { OrderView } from './views.ts';

export interface OrderEvent {
  type: 'order.held' | 'order.paid' | 'order.expired' | 'order.cancelled' | 'order.refund_due';
  timestamp: string;
  data: OrderView;
}

export function eventOf(sale: Pick<Sale, 'id' | 'currency' | 'decimals'>, order: Order, at: number): OrderEvent {
  return {
    type: `order.${order.state}` as OrderEvent['type'],
    timestamp: formatTime(at),
    data: viewOrder(sale, order),
  };
}

/** The same however often, and by whatever way, the event is sent. The order's tag is a hash over its sale too. */
export const eventIdOf = ({ data }: OrderEvent) => `evt_${data.id.slice(-16)}_${data.version}`;
