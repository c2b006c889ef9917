import type { FastifyRequest } from 'fastify';
import Type from 'typebox';
import { viewOrder } from '../sale/order.ts';
import { orThrow } from '../sale/refusals.ts';
import { BuyerId, Line, Strict, Whole } from '../sale/schema.ts';
import type { Action } from '../sale/transitions.ts';
import { OrderView } from '../sale/views.ts';
import { logActions, noteChanges } from './action-log.ts';
import { type Api, behindKeys, hasKey } from './api.ts';
import { locateOrder, ORDER_NOT_FOUND, OrderParams } from './lookups.ts';
import type { Services } from './services.ts';

const about = (summary: string) => ({ summary, params: OrderParams, response: { 200: OrderView } });
const ClaimBody = Strict({ buyer: BuyerId, reference: Line(200, "The checkout's id in the shop.") });
const PayBody = Strict({ reference: Line(200, "The payment's id in the shop.") });
const CancelBody = Strict({
  expectedVersion: Type.Optional(Whole(0, 2 ** 31, 'Refuses with `stale` if the order has another version.')),
  refund: Type.Optional(Type.Boolean({ description: 'Makes a paid order refund_due, so that its refund is tracked.' })),
});

export function shopRoutes(root: Api, services: Services): void {
  const { catalog, desk, settling, secrets } = services;
  const { shopKey, adminKey } = secrets;

  async function settle(request: FastifyRequest<{ Params: { id: string } }>, action: Action) {
    const { sale, tags } = await locateOrder(catalog, request.params.id);
    if (sale.rehearsal) noteChanges(request, 'nothing');
    const actor = hasKey(request, adminKey) ? 'operator' : 'shop';
    return viewOrder(sale, orThrow(await settling.settle(sale, { ...tags, ...action, actor })));
  }

  behindKeys(root, 'shop', { shopKey, adminKey }, (api) => {
    logActions(api, services);
    api.get('/v1/shop/orders/:id', { schema: about('Read an order.') }, async (request) => {
      const { sale, tags } = await locateOrder(catalog, request.params.id);
      const order = await desk.readDecided(sale, tags);
      if (!order) throw ORDER_NOT_FOUND;
      return viewOrder(sale, order);
    });
    api.post(
      '/v1/shop/orders/:id/claim',
      { schema: { ...about('Prove that a buyer holds an order, and tie it to one checkout.'), body: ClaimBody } },
      (request) => settle(request, { kind: 'claim', ...request.body }),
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
    api.post('/v1/shop/orders/:id/refunded', { schema: about('Close a refund_due order.') }, (request) =>
      settle(request, { kind: 'refunded' }),
    );
  });
}
