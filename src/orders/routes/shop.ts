import type { FastifyRequest } from 'fastify';
import Type from 'typebox';
import { parseMoney } from '../../contract/money.ts';
import { orThrow } from '../../contract/refusals.ts';
import { BuyerId, Line, Money, Strict, Whole } from '../../contract/schema.ts';
import { OrderView } from '../../contract/views.ts';
import type { Api } from '../../platform/http/api.ts';
import type { Catalog } from '../../sales/catalog.ts';
import { noteChanges } from '../../staff/action-log.ts';
import { callerOf } from '../../staff/behind-roles.ts';
import { viewOrder } from '../order.ts';
import type { OrderPlacer } from '../placer.ts';
import type { Settlements } from '../settlements.ts';
import type { Action } from '../transitions.ts';
import { locateOrder, ORDER_NOT_FOUND, OrderParams } from './locate-order.ts';

const about = (summary: string) => ({ summary, params: OrderParams, response: { 200: OrderView } });
const ClaimBody = Strict({ buyer: BuyerId, reference: Line(200, "The checkout's id in the shop.") });
const ReleaseBody = Strict({ reference: ClaimBody.properties.reference });
const PayBody = Strict({ reference: Line(200, "The payment's id in the shop."), amount: Type.Optional(Money) });
const RefundBody = Strict({ reference: Line(200, "The refund's id in the shop."), amount: Money });
const CancelBody = Strict({
  expectedVersion: Type.Optional(Whole(0, 2 ** 31, 'Refuses with `stale` if the order has another version.')),
  refund: Type.Optional(Type.Boolean({ description: 'Makes a paid order refund_due, so that its refund is tracked.' })),
});

export interface ShopRouteParts {
  catalog: Catalog;
  placer: OrderPlacer;
  settlements: Settlements;
}

export function shopRoutes(api: Api, { catalog, placer, settlements }: ShopRouteParts): void {
  async function settle(request: FastifyRequest<{ Params: { id: string } }>, action: Action) {
    const { sale, tags } = await locateOrder(catalog, request.params.id);
    const actor = callerOf(request).role === 'shop' ? 'shop' : 'operator';
    const isLogged = actor === 'operator' && !sale.rehearsal;
    const before = isLogged ? await placer.readDecided(sale, tags) : undefined;
    const order = viewOrder(sale, orThrow(await settlements.settle(sale, { ...tags, ...action, actor })));
    noteChanges(request, sale.rehearsal ? 'nothing' : before ? orderChanges(viewOrder(sale, before), order) : []);
    return order;
  }

  api.get('/v1/shop/orders/:id', { schema: about('Read an order.') }, async (request) => {
    const { sale, tags } = await locateOrder(catalog, request.params.id);
    const order = await placer.readDecided(sale, tags);
    if (!order) throw ORDER_NOT_FOUND;
    return viewOrder(sale, order);
  });
  api.post(
    '/v1/shop/orders/:id/claim',
    { schema: { ...about('Prove that a buyer holds an order, and tie it to one checkout.'), body: ClaimBody } },
    (request) => settle(request, { kind: 'claim', ...request.body }),
  );
  api.post(
    '/v1/shop/orders/:id/release',
    {
      schema: {
        ...about("End a checkout's claim, so that another can claim the order or its buyer can cancel it."),
        body: ReleaseBody,
      },
    },
    (request) => settle(request, { kind: 'release', ...request.body }),
  );
  api.post(
    '/v1/shop/orders/:id/refunds',
    { schema: { ...about('Record the refund of a part of the total.'), body: RefundBody } },
    async (request) => {
      const { sale } = await locateOrder(catalog, request.params.id);
      const { reference, amount } = request.body;
      return settle(request, { kind: 'refund', reference, minorUnits: parseMoney('amount', amount, sale.decimals) });
    },
  );
  api.post(
    '/v1/shop/orders/:id/pay',
    { schema: { ...about('Record a payment. The order becomes paid or refund_due.'), body: PayBody } },
    (request) => settle(request, { kind: 'pay', ...request.body }),
  );
  api.post(
    '/v1/shop/orders/:id/cancel',
    { schema: { ...about('End a held, expired or paid order for good, and release its units.'), body: CancelBody } },
    (request) => settle(request, { kind: 'cancel', ...request.body }),
  );
  api.post(
    '/v1/shop/orders/:id/refunded',
    { schema: about('Close an order that is refund_due, or was paid and then cancelled.') },
    (request) => settle(request, { kind: 'refunded' }),
  );
}

/** The log names an order by its number, and never its buyer. */
function orderChanges(before: OrderView, after: OrderView): string[] {
  return (['state', 'checkoutReference', 'paymentReference', 'refundedAmount'] as const)
    .filter((field) => before[field] !== after[field])
    .map((field) => `${after.number} ${field}: ${before[field] ?? '-'} → ${after[field] ?? '-'}`);
}
