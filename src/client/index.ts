export type { BuyerEvent, OrderEvent } from '../contract/events.ts';

export type { WantedLine } from '../contract/lines.ts';
export type { OrderState } from '../contract/order-states.ts';
export type { RefusalCode } from '../contract/refusals.ts';
export type { PublicSale, SaleDocument, StoredSale } from '../contract/sale-document.ts';
export type { SaleEdit } from '../contract/sale-edit.ts';
export type {
  AuditView,
  OrderChanges,
  OrderView,
  PlaceView,
  RoomStatus,
  SessionView,
  StatusView,
} from '../contract/views.ts';
export { AdminClient, type AdminOptions, type UploadOptions } from './admin.ts';
export {
  BuyerClient,
  type BuyerOptions,
  type JoinOptions,
  type ProgressOptions,
  type PurchaseOptions,
  type Step,
} from './buyer.ts';
export { type Connection, FlashgateError } from './http.ts';
export type { RetryOptions } from './retry.ts';
export { ShopClient, type ShopOptions, verifyWebhook } from './shop.ts';
