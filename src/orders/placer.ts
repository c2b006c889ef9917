import type { Refusal } from '../contract/refusals.ts';
import type { Sale, Stock } from '../sales/sale.ts';
import type { Order, Placed, Purchase } from './order.ts';
import type { Tags } from './order-id.ts';

/** Where a reader of a sale's idempotency keys has got to. Another epoch means: start again. */
export interface KeyCursor {
  epoch: string;
  position: number;
}

/** The keys that have got an order since a cursor and, once the reader has them all, the items with no free unit. */
export interface Confirmation {
  keyHashes: number[];
  cursor: KeyCursor;
  soldOutItems: number[] | undefined;
}

/** Where purchases are decided: the ledger itself when embedded, the gate in a cluster. */
export interface OrderPlacer {
  place(sale: Sale, purchase: Purchase): Promise<Placed | Refusal>;
  /** Whether a purchase that cannot be new is a repeat. Costs the database nothing for a buyer with no order. */
  findRepeat(sale: Sale, tags: Tags): Promise<Order | undefined>;
  /** Waits up to `waitMs` for a queued order to be decided. */
  read(sale: Sale, tags: Tags, waitMs: number): Promise<Order | undefined>;
  /** The ledger's own view, for the shop, which may hear of a change before the gate does. */
  readDecided(sale: Sale, tags: Tags): Promise<Order | undefined>;
  ordersOf(sale: Sale, buyerTag: string): Promise<Order[]>;
  /** Whether the buyer has an order that is queued, held or paid. Costs the database nothing for one with none. */
  hasWon(sale: Sale, buyerTag: string): Promise<boolean>;
  stock(sale: Sale): Promise<Stock>;
  confirm(sale: Sale, cursor: KeyCursor | undefined): Promise<Confirmation | undefined>;
  /** Tells the desk of orders that the ledger has just changed. Never fails. */
  follow(saleId: string, orders: Order[]): Promise<void>;
  /** Resolves once the desk can sell this edition. */
  preheat(sale: Sale): Promise<void>;
}

export const PURCHASE_BATCHES = { maxBatchSize: 500, maxWaiting: 20_000 };
export const KEYS_PER_PAGE = 5000;
