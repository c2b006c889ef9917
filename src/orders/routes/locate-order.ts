import type { FastifyReply } from 'fastify';
import Type from 'typebox';
import type { Admission } from '../../admission/admission.ts';
import { orThrow, Refused } from '../../contract/refusals.ts';
import { bearerOf } from '../../platform/http/request.ts';
import type { Catalog } from '../../sales/catalog.ts';
import type { Sale } from '../../sales/sale.ts';
import type { OrderLinks } from '../links.ts';
import { isErased, NO_SUCH_ORDER } from '../order.ts';
import { parseOrderId, type Tags } from '../order-id.ts';
import type { OrderPlacer } from '../placer.ts';

export const OrderParams = Type.Object({ id: Type.String() });

export const ORDER_NOT_FOUND = new Refused(NO_SUCH_ORDER);

export async function locateOrder(catalog: Catalog, id: string): Promise<{ sale: Sale; tags: Tags }> {
  const parsed = parseOrderId(id);
  const cached = parsed && (await catalog.get(parsed.sale));
  if (!cached) throw ORDER_NOT_FOUND;
  return { sale: cached.sale, tags: parsed.tags };
}

export interface OwnOrderParts {
  catalog: Catalog;
  admission: Admission;
  placer: OrderPlacer;
}

/** The id names its buyer, so another buyer's order is refused with no look-up. */
export async function locateOwnOrder(
  { catalog, admission, placer }: OwnOrderParts,
  reply: FastifyReply,
  id: string,
  waitMs = 0,
) {
  const { buyer, buyerTag, address } = await admission.admitBuyer(reply.raw, 'reads');
  const { sale, tags } = await locateOrder(catalog, id);
  const order = tags.buyerTag === buyerTag && (await placer.read(sale, tags, waitMs));
  if (!order || isErased(order)) throw ORDER_NOT_FOUND;
  return { sale, tags, order: { ...order, buyer }, address };
}

/** Also takes the token of a link to this order. Its holder is not told whose the order is. */
export async function locateLinkedOrder(
  parts: OwnOrderParts & { links: OrderLinks },
  reply: FastifyReply,
  id: string,
  waitMs = 0,
) {
  if (!parts.links.opens(bearerOf(reply.raw.req), id)) return locateOwnOrder(parts, reply, id, waitMs);
  orThrow(await parts.admission.admitAnyone(reply.raw));
  const { sale, tags } = await locateOrder(parts.catalog, id);
  const order = await parts.placer.read(sale, tags, 0);
  if (!order || isErased(order)) throw ORDER_NOT_FOUND;
  return { sale, tags, order: { ...order, buyer: '', shipment: null } };
}
