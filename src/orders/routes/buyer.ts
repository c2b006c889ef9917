import type { FastifyReply } from 'fastify';
import Type from 'typebox';
import type { Admission } from '../../admission/admission.ts';
import { orThrow, Refused } from '../../contract/refusals.ts';
import { Shaped, Strict } from '../../contract/schema.ts';
import { OrderView } from '../../contract/views.ts';
import type { Clock } from '../../platform/clock.ts';
import type { Api } from '../../platform/http/api.ts';
import { AS_BUYER } from '../../platform/http/api.ts';
import type { Catalog } from '../../sales/catalog.ts';
import type { Crowds } from '../../sales/crowds.ts';
import { findSale, SaleParams } from '../../sales/find-sale.ts';
import type { OrderLinks } from '../links.ts';
import { isErased, viewOrder, wrongState } from '../order.ts';
import type { OrderPlacer } from '../placer.ts';
import type { Settlements } from '../settlements.ts';
import { locateLinkedOrder, locateOwnOrder, OrderParams } from './locate-order.ts';

const MAX_WAIT_SECONDS = 10;
const Wait = Shaped(
  '^\\d{1,4}(\\.\\d{1,3})?$',
  'a number of seconds',
  `While the order is queued, wait this long for a change, up to ${MAX_WAIT_SECONDS} seconds.`,
);

export interface BuyerOrderParts {
  catalog: Catalog;
  admission: Admission;
  placer: OrderPlacer;
  settlements: Settlements;
  links: OrderLinks;
  crowds: Crowds;
  clock: Clock;
}

export function buyerOrderRoutes(
  api: Api,
  { catalog, admission, placer, settlements, links, crowds, clock }: BuyerOrderParts,
): void {
  const oneOrder = { ...AS_BUYER, params: OrderParams, response: { 200: OrderView } };

  const locateOwn = (reply: FastifyReply, id: string, waitMs: number) =>
    locateOwnOrder({ catalog, admission, placer }, reply, id, waitMs);

  api.get(
    '/v1/orders/:id',
    { schema: { ...oneOrder, summary: 'Read my order.', querystring: Strict({ wait: Type.Optional(Wait) }) } },
    async (request, reply) => {
      const waitMs = Math.min(Number(request.query.wait ?? 0), MAX_WAIT_SECONDS) * 1000;
      const { sale, order } = await locateLinkedOrder(
        { catalog, admission, placer, links },
        reply,
        request.params.id,
        waitMs,
      );
      return viewOrder(sale, order);
    },
  );

  api.post(
    '/v1/orders/:id/links',
    {
      schema: {
        ...oneOrder,
        summary: 'Get a token with which another browser can read and pay this order, and do nothing else.',
        response: { 200: Type.Object({ token: Type.String() }) },
      },
    },
    async (request, reply) => {
      const { order } = await locateOwn(reply, request.params.id, 0);
      if (order.state !== 'held') throw new Refused(wrongState(order));
      return { token: links.issue(request.params.id, order.expiresAt ?? 0) };
    },
  );

  api.post(
    '/v1/orders/:id/cancel',
    { schema: { ...oneOrder, summary: 'Give up an unpaid order that no checkout has claimed.' } },
    async (request, reply) => {
      const { sale, tags } = await locateOwn(reply, request.params.id, 0);
      return viewOrder(sale, orThrow(await settlements.settle(sale, { ...tags, kind: 'cancel', actor: 'buyer' })));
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
      const { buyer, buyerTag } = await admission.admitBuyer(reply.raw, 'reads', sale);
      crowds.noteBuyer(sale.id, buyerTag, clock.now());
      const orders = (await placer.ordersOf(sale, buyerTag)).filter((order) => !isErased(order));
      return { orders: orders.map((order) => viewOrder(sale, { ...order, buyer })) };
    },
  );
}
