import Type from 'typebox';
import { Refused } from '../../contract/refusals.ts';
import type { Catalog } from '../../sales/catalog.ts';
import type { Sale } from '../../sales/sale.ts';
import { NO_SUCH_ORDER } from '../order.ts';
import { parseOrderId, type Tags } from '../order-id.ts';

export const OrderParams = Type.Object({ id: Type.String() });

export const ORDER_NOT_FOUND = new Refused(NO_SUCH_ORDER);

export async function locateOrder(catalog: Catalog, id: string): Promise<{ sale: Sale; tags: Tags }> {
  const parsed = parseOrderId(id);
  const cached = parsed && (await catalog.get(parsed.sale));
  if (!cached) throw ORDER_NOT_FOUND;
  return { sale: cached.sale, tags: parsed.tags };
}
