import type { OrderState } from '../../contract/order-states.ts';
import type { Order } from '../order.ts';

/**
 * Encodes an order as one line of text, for the gate, its scripts and the queue. The scripts read the fields before the
 * JSON. They never decode the JSON, which cjson would mangle.
 */
export function encodeOrder(order: Order): string {
  const rest = [order.buyer, order.sku, order.unitPrice, order.createdAt, order.expiresAt];
  const later =
    order.version > 1 || order.reason
      ? [order.reason, order.paidAt, order.checkoutReference, order.paymentReference]
      : [];
  const keyHash = (order.keyHash >>> 0).toString(16).padStart(KEY_HASH_LENGTH, '0');
  return `${order.buyerTag}\t${order.orderTag}\t${order.state}\t${order.version}\t${order.item}\t${order.quantity}\t${keyHash}\t${JSON.stringify([...rest, ...later])}`;
}

export const KEY_HASH_LENGTH = 8;
export const readKeyHash = (hex: string) => Number.parseInt(hex, 16) | 0;

const LINE = /^([\w-]{12})\t([\w-]{16})\t(\w+)\t(\d+)\t(\d{1,4})\t([1-9]\d{0,7})\t([0-9a-f]{8})\t(\[.*\])$/s;

/** Throws on text that `encodeOrder` did not write. */
export function decodeOrder(line: string): Order {
  const [, buyerTag, orderTag, state, version, item, quantity, keyHash, json] = LINE.exec(line) ?? [];
  if (!buyerTag || !orderTag || !keyHash || !json) throw new Error('The line is not an order.');
  const [buyer, sku, unitPrice, createdAt, expiresAt, reason, paidAt, checkoutReference, paymentReference] =
    JSON.parse(json);
  return {
    buyerTag,
    orderTag,
    buyer,
    item: Number(item),
    sku,
    quantity: Number(quantity),
    unitPrice,
    keyHash: readKeyHash(keyHash),
    createdAt,
    state: state as OrderState,
    version: Number(version),
    expiresAt,
    reason,
    paidAt,
    checkoutReference,
    paymentReference,
  };
}

export const decodeOrders = (text: string | null): Order[] => (text ? text.split('\n').map(decodeOrder) : []);
