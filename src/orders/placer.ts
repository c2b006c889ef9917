import type { Refusal } from '../contract/refusals.ts';
import type { Sale, Stock } from '../sales/sale.ts';
import type { Order, Placed, Purchase } from './order.ts';
import type { Tags } from './order-id.ts';

/** Says how far a reader has got through a sale's idempotency keys. If the epoch changes, it must start again. */
export interface KeyCursor {
  epoch: string;
  position: number;
}

/**
 * Holds the keys that have got an order since a cursor. Once the reader has all keys, it also lists the items with no
 * free unit.
 */
export interface Confirmation {
  keyHashes: number[];
  cursor: KeyCursor;
  soldOutItems: number[] | undefined;
}

/** Decides purchases and finds orders. The embedded profile asks the ledger itself, and a cluster asks the gate. */
export interface OrderPlacer {
  place(sale: Sale, purchase: Purchase): Promise<Placed | Refusal>;
  /**
   * Finds the order of a purchase that may only be a repeat. For a buyer with no order it costs the database nothing.
   */
  findRepeat(sale: Sale, tags: Tags): Promise<Order | undefined>;
  /** Waits up to `waitMs` for a queued order to be decided. */
  read(sale: Sale, tags: Tags, waitMs: number): Promise<Order | undefined>;
  /** Reads the ledger's own view, because the shop may hear of a change before the gate does. */
  readDecided(sale: Sale, tags: Tags): Promise<Order | undefined>;
  ordersOf(sale: Sale, buyerTag: string): Promise<Order[]>;
  stock(sale: Sale): Promise<Stock>;
  confirm(sale: Sale, cursor: KeyCursor | undefined): Promise<Confirmation | undefined>;
  /** Takes note of orders that the ledger has just changed. It never fails. */
  follow(saleId: string, orders: Order[]): Promise<void>;
  /** Resolves once purchases can be decided by this edition of the sale. */
  preheat(sale: Sale): Promise<void>;
}

export const PURCHASE_BATCHES = { maxBatchSize: 500, maxWaiting: 20_000 };
export const KEYS_PER_PAGE = 5000;
