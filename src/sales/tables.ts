import type { Consumer } from './sql/outbox.ts';

export interface SaleRow {
  saleKey: number;
  id: string;
  /** Holds the JSON of the sale's Terms. */
  terms: string;
  paused: number;
  createdAt: number;
  closesAt: number;
  edition: number;
  /** This is always `stockVersion` plus the sum of the orders' versions. */
  revision: number;
  stockVersion: number;
  orderCount: number;
  /** These hold the JSON of the line's Claims and of its LineHead, once the sale has had a room. */
  claims: string | null;
  line: string | null;
  /** Rises with every change to the line. */
  lineRevision: number;
  /** Counts the notices that have been written to the outbox. */
  noticeCount: number;
  /** The buyers whose holds end by this time have been warned. */
  warnedUpTo: number;
  /** Personal data was last erased when `revision` and `lineRevision` had this sum. */
  erasedUpTo?: number | null;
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

declare module '../platform/sql/store.ts' {
  interface Tables {
    sales: SaleRow;
    items: ItemRow;
    /** This is apart from `items`, so that the rows which every purchase rewrites stay small. */
    item_details: { saleKey: number; item: number; details: string };
    outbox: {
      consumer: Consumer;
      saleKey: number;
      revision: number;
      at: number;
      events: number;
      changes: string;
      notices?: string | null;
    };
  }
}
