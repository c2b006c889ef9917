import type { OrderState } from '../../contract/order-states.ts';
import type { Order } from '../order.ts';
import { linesOf, takenLinesOf } from '../order.ts';

/**
 * Encodes an order as one line of text, for the gate, its scripts and the queue. The scripts read the fields before the
 * JSON. They never decode the JSON, which cjson would mangle.
 */
export function encodeOrder(order: Order): string {
  const lines = order.moreLines ? linesOf(order) : undefined;
  const items = lines?.map((line) => line.item) ?? order.item;
  const quantities = lines?.map((line) => line.quantity) ?? order.quantity;
  const keyHash = (order.keyHash >>> 0).toString(16).padStart(KEY_HASH_LENGTH, '0');
  const { seq = 0, moreLines, shippingFee, country, contact, buyer, sku, unitPrice, createdAt, expiresAt } = order;
  const extras = moreLines || shippingFee || country || contact ? { moreLines, shippingFee, country, contact } : 0;
  const rest: unknown[] = [RECORD_VERSION, seq, extras, buyer, sku, unitPrice, createdAt, expiresAt];
  if (order.version > 1 || order.reason) {
    rest.push(order.reason, order.paidAt, order.checkoutReference, order.paymentReference, laterFieldsOf(order));
  }
  const sold = order.refunds && order.paymentReference ? takenLinesOf(order).map((line) => line.quantity) : [];
  // After a refund the scripts count what is still sold, and the order's own state and quantity are in the JSON.
  const [state, counted] = sold.length > 0 ? ['paid', sold] : [order.state, quantities];
  return `${order.buyerTag}\t${order.orderTag}\t${state}\t${order.version}\t${items}\t${counted}\t${keyHash}\t${JSON.stringify(rest)}`;
}

function laterFieldsOf({
  settledBy,
  refunds,
  disputed,
  pendingSince,
  shipment,
  state,
  quantity,
}: Order): Partial<Order> {
  return { settledBy, disputed, pendingSince, shipment, ...(refunds && { refunds, state, quantity }) };
}

/** A record of format 4 has no version, and begins with its buyer. One may still be queued after an upgrade. */
const RECORD_VERSION = 2;

export const KEY_HASH_LENGTH = 8;
export const readKeyHash = (hex: string) => Number.parseInt(hex, 16) | 0;

const LINE =
  /^([\w-]{12})\t([\w-]{16})\t(\w+)\t(\d+)\t(\d{1,4})(?:,\d+)*\t(\d{1,8})(?:,\d+)*\t([0-9a-f]{8})\t(\[.*\])$/s;

/** Throws on text that `encodeOrder` did not write. */
export function decodeOrder(line: string): Order {
  const [, buyerTag, orderTag, state, version, item, quantity, keyHash, json] = LINE.exec(line) ?? [];
  if (!buyerTag || !orderTag || !keyHash || !json) throw new Error('The line is not an order.');
  const fields = JSON.parse(json);
  const [, seq, extras] = fields[0] === RECORD_VERSION ? fields.splice(0, 3) : [];
  const [buyer, sku, unitPrice, createdAt, expiresAt, reason, paidAt, checkoutReference, paymentReference, later] =
    fields;
  if (typeof buyer !== 'string') throw new Error('The order was written by a newer Flashgate.');
  if (quantity === '0' && !later?.quantity) throw new Error('The line is not an order.');
  return {
    seq: seq || undefined,
    buyerTag,
    orderTag,
    buyer,
    item: Number(item),
    sku,
    quantity: Number(quantity),
    unitPrice,
    moreLines: extras?.moreLines ?? null,
    shippingFee: extras?.shippingFee ?? null,
    country: extras?.country ?? null,
    contact: extras?.contact ?? null,
    keyHash: readKeyHash(keyHash),
    createdAt,
    state: state as OrderState,
    version: Number(version),
    expiresAt,
    reason,
    paidAt,
    checkoutReference,
    paymentReference,
    ...(typeof later === 'object' && later),
  };
}

export const decodeOrders = (text: string | null): Order[] => (text ? text.split('\n').map(decodeOrder) : []);
