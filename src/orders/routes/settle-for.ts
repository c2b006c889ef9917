import type { FastifyRequest } from 'fastify';
import { orThrow } from '../../contract/refusals.ts';
import type { OrderView } from '../../contract/views.ts';
import type { Catalog } from '../../sales/catalog.ts';
import type { Sale } from '../../sales/sale.ts';
import { noteChanges } from '../../staff/action-log.ts';
import { callerOf } from '../../staff/behind-roles.ts';
import { viewOrder } from '../order.ts';
import type { OrderPlacer } from '../placer.ts';
import type { Settlements } from '../settlements.ts';
import type { Action } from '../transitions.ts';
import { locateOrder } from './locate-order.ts';

export interface SettlingParts {
  catalog: Catalog;
  placer: OrderPlacer;
  settlements: Settlements;
}

/** Settles the order that a request names, for the shop or the operator who sent it. */
export async function settleFor(
  { catalog, placer, settlements }: SettlingParts,
  request: FastifyRequest<{ Params: { id: string } }>,
  actionIn: (sale: Sale) => Action,
): Promise<OrderView> {
  const { sale, tags } = await locateOrder(catalog, request.params.id);
  const actor = callerOf(request).role === 'shop' ? 'shop' : 'operator';
  const isLogged = actor === 'operator' && !sale.rehearsal;
  const before = isLogged ? await placer.readDecided(sale, tags) : undefined;
  const order = viewOrder(sale, orThrow(await settlements.settle(sale, { ...tags, ...actionIn(sale), actor })));
  noteChanges(request, sale.rehearsal ? 'nothing' : before ? orderChanges(viewOrder(sale, before), order) : []);
  return order;
}

/** The log names an order by its number, and never its buyer. */
function orderChanges(before: OrderView, after: OrderView): string[] {
  const fields = (['state', 'checkoutReference', 'paymentReference'] as const)
    .filter((field) => before[field] !== after[field])
    .map((field) => `${field}: ${before[field] ?? '-'} → ${after[field] ?? '-'}`);
  const refunds = (after.refunds ?? [])
    .slice(before.refunds?.length ?? 0)
    .map(({ amount, restock }) => `refund: ${amount}${restock ? ', back on sale' : ''}`);
  // A tracking number leads to an address, so it stays out of the log.
  const isShipmentNew = JSON.stringify(before.shipment) !== JSON.stringify(after.shipment);
  const shipment = isShipmentNew ? [`shipment: ${after.shipment ? (after.shipment.carrier ?? '✓') : '-'}`] : [];
  return [...fields, ...refunds, ...shipment].map((change) => `${after.number} ${change}`);
}
