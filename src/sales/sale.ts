import type { EntryKind } from '../contract/entry-kinds.ts';
import type { ProviderName } from '../contract/own-checkout.ts';
import type { Refusal } from '../contract/refusals.ts';
import { refuse } from '../contract/refusals.ts';
import type { SaleDocument } from '../contract/sale-document.ts';
import type { SiteRules } from '../contract/site-rules.ts';

/** A sale's terms are everything but its items, with defaults filled in. Times are epoch milliseconds. */
export interface Terms {
  name: string;
  description?: string;
  imageUrl?: string;
  gallery?: string[];
  opensAt: number;
  closesAt: number;
  timeZone?: string;
  currency: string;
  /**
   * The decimals are kept with the sale, so that stored prices keep their meaning if the table of currencies changes.
   */
  decimals: number;
  holdSeconds: number;
  checkoutSeconds: number;
  limitPerBuyer?: number | undefined;
  /** Sales that were stored before format 6 lack this, and take one item in an order. */
  maxItemsPerOrder?: number;
  maxUnpaidPerBuyer: number;
  entry: EntryKind;
  room: { admitPerSecond: number; turnSeconds: number; pollsPerSecond: number };
  challenge: 'never' | 'suspicious' | 'always';
  accounts: boolean;
  signInWith?: SaleDocument['signInWith'];
  /** While the sale's `edition` is still this one's, nobody has edited it, and it follows the template with this `stamp`. */
  series?: (NonNullable<SaleDocument['series']> & { edition: number; stamp: string }) | undefined;
  beacon?: boolean;
  verifiedEmail?: boolean;
  rehearsal?: boolean;
  listed?: boolean;
  draft?: boolean;
  archived?: boolean;
  loginUrl?: string;
  checkoutUrl?: string;
  paymentNote?: string;
  payWith?: ProviderName[];
  asksContact?: boolean;
  shipTo?: string[];
  /** This is in minor units. */
  shippingFee?: number | undefined;
  shippingFees?: { countries: string[]; fee: number }[] | undefined;
  questions?: SaleDocument['questions'];
  /** A site's queue is stored as a sale with a room and no items, so that it is the same line. */
  site?: SiteTerms;
}

export interface SiteTerms extends Omit<SiteRules, 'closesAt' | 'publicUrl'> {
  admitPerMinute: number;
  /** The newest comes first. They are secret. */
  keys: string[];
}

/** Prices are minor units. */
export interface ItemTerms {
  sku: string;
  name: string;
  description?: string;
  imageUrl?: string;
  price: number;
  listPrice?: number;
  stock: number;
  limitPerBuyer: number;
  /** A removed item has no stock and is shown nowhere. It stays in the list, so that the others keep their numbers. */
  isRemoved?: true;
}

export interface Item extends ItemTerms {
  /** This is the item's position in its sale, from 0. Orders and entries name it by this. */
  item: number;
}

export interface Sale extends Terms {
  id: string;
  /** Rises with every edit. Caches keep the higher one. */
  edition: number;
  createdAt: number;
  paused: boolean;
  isDrawHeld?: boolean | undefined;
  /** Read this with `numberPrefixOf`. */
  numberPrefix?: string | undefined;
  items: Item[];
}

/** Holds one edition of a sale, ready to serve. */
export interface CachedSale {
  sale: Sale;
  itemsBySku: Map<string, Item>;
  publicJson: string;
}

/**
 * Counts one item's units. The ledger does not know queued units yet, so they are still among `stock - held - sold`.
 */
export interface ItemStock {
  item: number;
  stock: number;
  queued: number;
  held: number;
  sold: number;
}

export interface Stock {
  items: ItemStock[];
}

export type SaleState = 'upcoming' | 'open' | 'paused' | 'closed';

export function stateOf(sale: Pick<Sale, 'opensAt' | 'closesAt' | 'paused'>, now: number): SaleState {
  if (now >= sale.closesAt) return 'closed';
  if (sale.paused) return 'paused';
  return now < sale.opensAt ? 'upcoming' : 'open';
}

export function refuseUnlessOpen(sale: Sale, now: number): Refusal | undefined {
  const state = stateOf(sale, now);
  return state === 'open' ? undefined : refuse(state === 'upcoming' ? 'not_open' : state);
}

/** Accounts are free to make, so a raffle that takes them asks for an address unless it is told not to. */
export const needsVerifiedEmail = (terms: Terms) =>
  terms.verifiedEmail ?? (terms.entry === 'raffle' && terms.accounts && !terms.signInWith);

export function freeUnits({ stock, queued, held, sold }: ItemStock): number {
  return Math.max(0, stock - queued - held - sold);
}

export const itemsOnOffer = ({ items }: Pick<Sale, 'items'>) => items.filter(({ isRemoved }) => !isRemoved);

export const pictureOf = (sale: Sale) => sale.imageUrl ?? itemsOnOffer(sale).find(({ imageUrl }) => imageUrl)?.imageUrl;

export function totalStock(sale: Sale): number {
  return sale.items.reduce((sum, item) => sum + item.stock, 0);
}

export const NO_SUCH_SALE: Refusal = refuse('not_found', 'There is no such sale.');
