export const ORDER_STATES = [
  'queued',
  'held',
  'paid',
  'expired',
  'cancelled',
  'rejected',
  'refund_due',
  'refunded',
] as const;
export type OrderState = (typeof ORDER_STATES)[number];

export const takesUnits = ({ state }: { state: OrderState }) =>
  state === 'queued' || state === 'held' || state === 'paid';
