import type { Order, OrderState } from '../sale/order.ts';
import type { Actor } from '../sale/transitions.ts';

/** Who reads the outbox. Each has its own rows, so none waits for another. */
export type Consumer = 'gate' | EventReceiver;
export const EVENT_RECEIVERS = ['webhook', 'broker'] as const;
export type EventReceiver = (typeof EVENT_RECEIVERS)[number];

/** An order, and its place in the sale: the sale's revision when it was inserted. */
export type StoredOrder = Order & { seq: number };

export interface SaleRow {
  saleKey: number;
  id: string;
  /** JSON of Terms. */
  terms: string;
  paused: number;
  createdAt: number;
  closesAt: number;
  edition: number;
  /** Always `stockVersion` plus the sum of the orders' versions. */
  revision: number;
  stockVersion: number;
  orderCount: number;
}

export interface ItemRow {
  saleKey: number;
  item: number;
  sku: string;
  stock: number;
  held: number;
  sold: number;
  limitPerBuyer: number;
}

export interface DeliveryRow {
  id: string;
  saleKey: number;
  /** `retrying` has failed at least once, `failed` has been given up, and `paused` was answered with 410 Gone. */
  state: 'pending' | 'retrying' | 'delivered' | 'failed' | 'paused';
  /** The next attempt or, once there will be none, the last. */
  dueAt: number;
  attempts: number;
  firstAt: number;
  result: string;
  body: string;
}

export interface Tables {
  migrations: { version: number };
  sales: SaleRow;
  items: ItemRow;
  /** Apart from `items`, so that the rows which every purchase rewrites stay small. */
  item_details: { saleKey: number; item: number; details: string };
  orders: StoredOrder & { saleKey: number };
  order_changes: { saleKey: number; seq: number; version: number; state: OrderState; actor: Actor; at: number };
  settings: { id: number; json: string };
  list_parts: { upload: string; part: number; edition: number; tags: string };
  accounts: { nameHash: string; name: string; passwordHash: string; createdAt: number };
  /** The embedded profile's rooms; a cluster keeps them in Redis. */
  rooms: { saleKey: number; progress: string };
  room_joins: { saleKey: number; seq: number; joins: string };
  deliveries: DeliveryRow;
  actions: { at: number; id: string; operator: string; address: string; action: string };
  dead_letters: { id: string; at: number; letter: string };
  outbox: { consumer: Consumer; saleKey: number; revision: number; at: number; events: number; changes: string };
  deployment: { id: number; json: string };
  draw_keys: { saleKey: number; drawKey: string };
}

export const ORDER_COLUMNS = [
  'seq',
  'buyerTag',
  'orderTag',
  'buyer',
  'item',
  'sku',
  'quantity',
  'unitPrice',
  'keyHash',
  'createdAt',
  'state',
  'version',
  'expiresAt',
  'paidAt',
  'checkoutReference',
  'paymentReference',
  'reason',
] as const;
