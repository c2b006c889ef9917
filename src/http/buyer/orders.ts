import type { FastifyReply } from 'fastify';
import Type from 'typebox';
import { viewOrder } from '../../sale/order.ts';
import { orThrow } from '../../sale/refusals.ts';
import { Shaped, Strict } from '../../sale/schema.ts';
import { OrderView } from '../../sale/views.ts';
import type { Api } from '../api.ts';
import { findSale, locateOrder, ORDER_NOT_FOUND, OrderParams, SaleParams } from '../lookups.ts';
import type { Services } from '../services.ts';
import { AS_BUYER, admit } from './visit.ts';

const MAX_WAIT_SECONDS = 10;
const Wait = Shaped(
  '^\\d{1,4}(\\.\\d{1,3})?$',
  'a number of seconds',
  `While the order is queued, wait this long for a change, up to ${MAX_WAIT_SECONDS} seconds.`,
);

export function orderRoutes(api: Api, services: Services): void {
  const { catalog, desk, settling } = services;
  const oneOrder = { ...AS_BUYER, params: OrderParams, response: { 200: OrderView } };

  /** The id names its buyer, so another buyer's order is refused with no look-up. */
  async function locateOwn(reply: FastifyReply, id: string, waitMs: number) {
    const { buyer, buyerTag } = await admit(services, reply, 'reads');
    const { sale, tags } = await locateOrder(catalog, id);
    const order = tags.buyerTag === buyerTag && (await desk.read(sale, tags, waitMs));
    if (!order) throw ORDER_NOT_FOUND;
    return { sale, tags, order: { ...order, buyer } };
  }

  api.get(
    '/v1/orders/:id',
    { schema: { ...oneOrder, summary: 'Read my order.', querystring: Strict({ wait: Type.Optional(Wait) }) } },
    async (request, reply) => {
      const waitMs = Math.min(Number(request.query.wait ?? 0), MAX_WAIT_SECONDS) * 1000;
      const { sale, order } = await locateOwn(reply, request.params.id, waitMs);
      return viewOrder(sale, order);
    },
  );

  api.post(
    '/v1/orders/:id/cancel',
    { schema: { ...oneOrder, summary: 'Give up an unpaid order that no checkout has claimed.' } },
    async (request, reply) => {
      const { sale, tags } = await locateOwn(reply, request.params.id, 0);
      return viewOrder(sale, orThrow(await settling.settle(sale, { ...tags, kind: 'cancel', actor: 'buyer' })));
    },
  );

  api.get(
    '/v1/sales/:sale/orders',
    {
      schema: {
        ...AS_BUYER,
        summary: 'List my orders in a sale.',
        params: SaleParams,
        response: { 200: Type.Object({ orders: Type.Array(OrderView) }) },
      },
    },
    async (request, reply) => {
      const sale = await findSale(catalog, request.params.sale);
      const { buyer, buyerTag } = await admit(services, reply, 'reads', sale);
      return { orders: (await desk.ordersOf(sale, buyerTag)).map((order) => viewOrder(sale, { ...order, buyer })) };
    },
  );
}
