import type { OrderView, PlaceView } from './views.ts';

/** A receiver gets these unless it names the types that it wants. */
export const USUAL_EVENT_TYPES = [
  'order.held',
  'order.paid',
  'order.expired',
  'order.cancelled',
  'order.refund_due',
] as const;
const MORE_ORDER_TYPES = ['order.refunded', 'order.expiring'] as const;
const BUYER_TYPES = ['reminder.due', 'entry.received', 'turn.started', 'entry.lost'] as const;

export const EVENT_TYPES = [...USUAL_EVENT_TYPES, ...MORE_ORDER_TYPES, ...BUYER_TYPES];
export type EventType = (typeof EVENT_TYPES)[number];

export interface OrderEvent {
  type: Extract<EventType, `order.${string}`>;
  timestamp: string;
  data: OrderView;
}

/** Tells of a moment at which a buyer should hear from the shop, though it concerns no order. */
export interface BuyerEvent {
  type: (typeof BUYER_TYPES)[number];
  timestamp: string;
  data: { sale: string; buyer: string; opensAt: string; lines?: PlaceView['lines']; turnEndsAt?: string };
}
