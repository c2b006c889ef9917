import type { OrderState } from '../contract/order-states.ts';
import type { Order } from './order.ts';
import type { Tags } from './order-id.ts';
import type { Actor } from './refund.ts';

export type StoredOrder = Order & { seq: number };

export const ORDER_COLUMNS = [
  'seq',
  'buyerTag',
  'orderTag',
  'buyer',
  'item',
  'sku',
  'quantity',
  'unitPrice',
  'moreLines',
  'shippingFee',
  'country',
  'contact',
  'keyHash',
  'createdAt',
  'state',
  'version',
  'expiresAt',
  'paidAt',
  'checkoutReference',
  'paymentReference',
  'reason',
  'settledBy',
  'refunds',
  'disputed',
  'pendingSince',
  'shipment',
] as const;

declare module '../platform/sql/store.ts' {
  interface Tables {
    orders: StoredOrder & { saleKey: number };
    /** `revision` was the sale's after the change. It is 0 in rows from before format 9. */
    order_changes: {
      saleKey: number;
      revision: number;
      seq: number;
      version: number;
      state: OrderState;
      actor: Actor;
      at: number;
    };
    /** Holds the JSON of an order's Details. */
    order_details: Tags & { saleKey: number; details: string };
    dead_letters: { id: string; at: number; letter: string };
  }
}
