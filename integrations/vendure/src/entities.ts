import { type DeepPartial, EntityId, type ID, VendureEntity } from '@vendure/core';
import { Column, Entity, Index } from 'typeorm';

declare module '@vendure/core' {
  interface CustomOrderFields {
    flashgateOrderId?: string | null;
  }
}

export interface SaleItem {
  sku: string;
  variantId: ID;
  /** The sale may still need this many of the variant's units, counting those that its placed orders have. */
  quota: number;
  /** These are allocated in Vendure's stock for the sale, so that no ordinary order can take them. */
  reserved: { locationId: ID; units: number }[];
}

@Entity()
export class FlashSale extends VendureEntity {
  constructor(input?: DeepPartial<FlashSale>) {
    super(input);
  }

  @Column('varchar', { unique: true }) code: string;
  @Column('varchar') channelToken: string;
  /** A sale is a `draft` in Flashgate until its units are reserved, and is `finished` once the unsold ones are back. */
  @Column('varchar') stage: 'draft' | 'running' | 'finished';
  @Column('simple-json') items: SaleItem[];
  /** The sale's changes have been followed up to here. */
  @Column('varchar') cursor: string;
}

export interface WonLine {
  variantId: ID;
  quantity: number;
  priceWithTax: number;
}

/** Ties an order in Flashgate to the order in Vendure that pays for it. */
@Entity()
export class FlashWin extends VendureEntity {
  constructor(input?: DeepPartial<FlashWin>) {
    super(input);
  }

  @Column('varchar', { unique: true }) flashgateOrderId: string;
  @Index() @Column('varchar') saleCode: string;
  @EntityId() orderId: ID;
  @Column('varchar') currency: string;
  @Column('simple-json') lines: WonLine[];
  @Column('varchar') holdEndsAt: string;
  /** The order has been paid for, so Vendure has allocated its units. */
  @Column('boolean') isPlaced: boolean;
  /** Counts the changes that Flashgate has not heard of. It rises in the transaction that makes each. */
  @Index() @Column('int') unreported: number;
}
