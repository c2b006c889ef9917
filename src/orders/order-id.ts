import { hash } from 'node:crypto';

/**
 * An order's id is `<sale>.<buyer tag><order tag>`. The buyer's tag comes first so that one index serves
 * retries, look-ups and limits. Tags are ASCII, so they compare byte for byte in every engine.
 */
export interface Tags {
  buyerTag: string;
  orderTag: string;
}

const ORDER_TAG_LENGTH = 16;
const ORDER_ID = /^([\w.-]{1,64})\.([\w-]{12})([\w-]{16})$/;

/** For an order of several items, `sku` is their sorted SKUs, one on each line. */
export function orderTagOf(sale: string, sku: string, buyer: string, key: string): string {
  const parts = `${sale.length}:${sale}${sku.length}:${sku}${buyer.length}:${buyer}${key.length}:${key}`;
  return hash('sha256', parts, 'base64url').slice(0, ORDER_TAG_LENGTH);
}

export function orderIdOf(sale: string, { buyerTag, orderTag }: Tags): string {
  return `${sale}.${buyerTag}${orderTag}`;
}

export function parseOrderId(id: string): { sale: string; tags: Tags } | undefined {
  const [, sale, buyerTag, orderTag] = ORDER_ID.exec(id) ?? [];
  return sale && buyerTag && orderTag ? { sale, tags: { buyerTag, orderTag } } : undefined;
}
