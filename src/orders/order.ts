import type { Contact } from '../buyers/contact.ts';
import type { Identity } from '../buyers/identity.ts';
import { formatMoney } from '../contract/money.ts';
import { type OrderState, type Settler, takesUnits } from '../contract/order-states.ts';
import type { Refusal } from '../contract/refusals.ts';
import { refuse } from '../contract/refusals.ts';
import { feeTo } from '../contract/shipping.ts';
import { formatTime } from '../contract/time.ts';
import type { OrderView } from '../contract/views.ts';
import { hash32 } from '../platform/bloom.ts';
import { invariant } from '../platform/errors.ts';
import type { OrderLine } from '../sales/lines.ts';
import type { Numbered } from '../sales/number-prefix.ts';
import type { Sale } from '../sales/sale.ts';
import { orderIdOf, orderTagOf, type Tags } from './order-id.ts';
import { orderNumberOf } from './order-number.ts';
import { isOfTheTotal, quantityIn, refundsOf, sumOf, viewRefund } from './refund.ts';

/** A purchase is a request to buy that has passed admission. */
export interface Purchase extends Tags, OrderLine {
  buyer: string;
  /** Nearly every order has one line, which is its own fields. Any further lines are here, as JSON. */
  moreLines: string | null;
  /** This was the sale's fee when the purchase was accepted, in minor units. */
  shippingFee: number | null;
  /** The fee is for this country, if the sale had its fees by country. */
  country: string | null;
  /** Mail about the order goes here. */
  contact: Contact | null;
  /** The sold-out memory recognises a winner's retry by this `hash32` of the idempotency key. */
  keyHash: number;
  createdAt: number;
}

/** These are the fields that change over an order's life. */
export interface Progress {
  state: OrderState;
  version: number;
  expiresAt: number | null;
  paidAt?: number | null;
  checkoutReference?: string | null;
  paymentReference?: string | null;
  reason?: string | null;
  settledBy?: Settler | null;
  /** Holds the JSON of its refunds. */
  refunds?: string | null;
  /** The buyer has disputed this many minor units with the provider. */
  disputed?: number | null;
  /** A slow payment, such as a bank debit, has been on its way since this time. */
  pendingSince?: number | null;
  /** Holds the JSON of its shipment, as the order's view has it. */
  shipment?: string | null;
}

export type Change = Partial<Omit<Progress, 'version'> & Pick<Order, 'buyer' | 'contact'>>;

/** An order with this reason ended because all of it was refunded. It keeps the units that were not put back on sale. */
export const WHOLLY_REFUNDED = 'refunded';

/** `seq` orders a sale's rows. It is the sale's revision when the order was inserted, so a queued order has none. */
export type Order = Purchase & Progress & { seq?: number | undefined };

/** There must be at least one line, and they must be in the order of the sale's items. */
export function purchaseOf(
  sale: Pick<Sale, 'id' | 'shippingFee' | 'shippingFees'>,
  { buyer, buyerTag }: Pick<Identity, 'buyer' | 'buyerTag'>,
  { key, lines, country, contact }: { key: string; lines: OrderLine[] } & Pick<Purchase, 'country' | 'contact'>,
  now: number,
): Purchase {
  const [first] = lines;
  invariant(first, 'a purchase has a line');
  const isBasket = lines.length > 1;
  const skus = isBasket
    ? lines
        .map(({ sku }) => sku)
        .sort()
        .join('\n')
    : first.sku;
  return {
    buyerTag,
    orderTag: orderTagOf(sale.id, skus, buyer, key),
    buyer,
    item: first.item,
    sku: first.sku,
    quantity: first.quantity,
    unitPrice: first.unitPrice,
    moreLines: isBasket ? JSON.stringify(lines.slice(1)) : null,
    shippingFee: feeTo(sale, country) || null,
    country,
    contact,
    keyHash: hash32(key),
    createdAt: now,
  };
}

export function linesOf(purchase: Purchase): OrderLine[] {
  return purchase.moreLines ? [purchase, ...JSON.parse(purchase.moreLines)] : [purchase];
}

/** Gives an order's lines, each with the quantity that is off sale for it now. */
export function takenLinesOf(order: Order): OrderLine[] {
  if (!takesUnits(order) && order.reason !== WHOLLY_REFUNDED) return [];
  if (!order.refunds) return linesOf(order);
  const restocked = refundsOf(order).filter(({ restock }) => restock);
  return linesOf(order).map(({ item, sku, unitPrice, quantity }, line) => ({
    item,
    sku,
    unitPrice,
    quantity: quantity - quantityIn(restocked, line),
  }));
}

export const itemsOf = (purchases: Purchase[]) => purchases.flatMap(linesOf).map((line) => line.item);

export const totalOf = (lines: OrderLine[], shippingFee: number | null | undefined) =>
  lines.reduce((sum, { unitPrice, quantity }) => sum + BigInt(unitPrice) * BigInt(quantity), BigInt(shippingFee ?? 0));

/** The fields are spelt out because this runs for every order, and spreading two objects is several times slower. */
export function orderFrom(purchase: Purchase, progress: Progress & Pick<Order, 'seq'>): Order {
  return {
    seq: progress.seq,
    buyerTag: purchase.buyerTag,
    orderTag: purchase.orderTag,
    buyer: purchase.buyer,
    item: purchase.item,
    sku: purchase.sku,
    quantity: purchase.quantity,
    unitPrice: purchase.unitPrice,
    moreLines: purchase.moreLines,
    shippingFee: purchase.shippingFee,
    country: purchase.country,
    contact: purchase.contact,
    keyHash: purchase.keyHash,
    createdAt: purchase.createdAt,
    state: progress.state,
    version: progress.version,
    expiresAt: progress.expiresAt,
    reason: progress.reason ?? null,
  };
}

/** An order that could not be recorded has no buyer's id either, but is still its buyer's answer. */
export const isErased = ({ buyer, reason }: Order) => buyer === '' && reason !== 'unrecordable';

/** This is the outcome of a purchase that was not refused. */
export interface Placed {
  order: Order;
  isNew: boolean;
}

export const NO_SUCH_ORDER: Refusal = refuse('not_found', 'There is no such order.');

export const wrongState = ({ state }: Order): Refusal => refuse('wrong_state', `The order is ${state}.`);

/** An order's view needs this much of its sale. Items are found by their numbers. */
export type SaleOfOrder = Numbered & Pick<Sale, 'currency' | 'decimals'> & { items: Record<number, { name: string }> };

export function viewOrder(sale: SaleOfOrder, order: Order): OrderView {
  const ordered = linesOf(order);
  const refunds = order.refunds ? refundsOf(order) : undefined;
  const taken = refunds && order.paymentReference ? takenLinesOf(order) : undefined;
  const refunded = refunds && sumOf(refunds.filter(isOfTheTotal), 'made');
  const lines = ordered.map((line, index) => ({
    sku: line.sku,
    name: sale.items[line.item]?.name ?? line.sku,
    quantity: line.quantity,
    unitPrice: formatMoney(line.unitPrice, sale.decimals),
    total: formatMoney(BigInt(line.unitPrice) * BigInt(line.quantity), sale.decimals),
    sold: taken && (taken[index]?.quantity ?? 0),
  }));
  const only = lines.length === 1 ? lines[0] : undefined;
  return {
    id: orderIdOf(sale.id, order),
    number: order.seq === undefined ? undefined : orderNumberOf(sale, order.seq),
    sale: sale.id,
    lines,
    sku: only?.sku,
    buyer: order.buyer,
    quantity: only?.quantity,
    unitPrice: only?.unitPrice,
    shippingFee: order.shippingFee ? formatMoney(order.shippingFee, sale.decimals) : undefined,
    country: order.country ?? undefined,
    shipment: order.shipment ? JSON.parse(order.shipment) : undefined,
    total: only && !order.shippingFee ? only.total : formatMoney(totalOf(ordered, order.shippingFee), sale.decimals),
    currency: sale.currency,
    state: order.state,
    version: order.version,
    createdAt: formatTime(order.createdAt),
    expiresAt: order.expiresAt === null ? null : formatTime(order.expiresAt),
    paidAt: order.paidAt ? formatTime(order.paidAt) : undefined,
    settledBy: order.settledBy ?? undefined,
    checkoutReference: order.checkoutReference ?? undefined,
    paymentReference: order.paymentReference ?? undefined,
    isPaymentPending: order.pendingSince ? true : undefined,
    refundedAmount: refunded ? formatMoney(refunded, sale.decimals) : undefined,
    refunds: refunds?.map((refund) =>
      viewRefund(
        sale,
        ordered.map(({ sku }) => sku),
        refund,
      ),
    ),
    disputedAmount: order.disputed ? formatMoney(order.disputed, sale.decimals) : undefined,
    reason: order.reason ?? undefined,
  };
}
