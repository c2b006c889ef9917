import Type from 'typebox';
import type { Catalog, Listing } from '../catalog/catalog.ts';
import { NO_SUCH_ORDER } from '../sale/order.ts';
import { parseOrderId, type Tags } from '../sale/order-id.ts';
import { Refused } from '../sale/refusals.ts';
import { NO_SUCH_SALE, type Sale } from '../sale/sale.ts';

export const SaleParams = Type.Object({ sale: Type.String() });
export const OrderParams = Type.Object({ id: Type.String() });

// Shared, because capturing a stack would be most of the cost of refusing a scan for ids.
const SALE_NOT_FOUND = new Refused(NO_SUCH_SALE);
export const ORDER_NOT_FOUND = new Refused(NO_SUCH_ORDER);

export async function findListing(catalog: Catalog, id: string): Promise<Listing> {
  const listing = await catalog.get(id);
  if (!listing) throw SALE_NOT_FOUND;
  return listing;
}

export async function findSale(catalog: Catalog, id: string): Promise<Sale> {
  return (await findListing(catalog, id)).sale;
}

export async function locateOrder(catalog: Catalog, id: string): Promise<{ sale: Sale; tags: Tags }> {
  const parsed = parseOrderId(id);
  const listing = parsed && (await catalog.get(parsed.sale));
  if (!listing) throw ORDER_NOT_FOUND;
  return { sale: listing.sale, tags: parsed.tags };
}
