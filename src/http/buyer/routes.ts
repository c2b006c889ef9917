import Type from 'typebox';
import { PASS_LIFETIME_MS } from '../../admission/passes.ts';
import { PublicSale } from '../../sale/document.ts';
import { Time } from '../../sale/schema.ts';
import { formatTime } from '../../sale/time.ts';
import { PassView } from '../../sale/views.ts';
import { answer, JSON_TYPE, send } from '../answers.ts';
import type { Api } from '../api.ts';
import { PUBLIC_FOR_A_SECOND } from '../crowd/status.ts';
import { findListing, findSale, SaleParams } from '../lookups.ts';
import type { Services } from '../services.ts';
import { orderRoutes } from './orders.ts';
import { AS_BUYER, admit } from './visit.ts';

export function buyerRoutes(api: Api, services: Services): void {
  const { catalog, clock, admission } = services;
  orderRoutes(api, services);

  api.get(
    '/v1/time',
    { schema: { tags: ['buyer'], summary: "The server's clock.", response: { 200: Type.Object({ now: Time }) } } },
    async () => ({ now: formatTime(clock()) }),
  );

  api.get(
    '/v1/sales/:sale',
    {
      schema: {
        tags: ['buyer'],
        summary: 'The public part of a sale.',
        params: SaleParams,
        response: { 200: PublicSale },
      },
    },
    async (request, reply) => {
      const { publicJson } = await findListing(catalog, request.params.sale);
      send(reply.hijack().raw, answer(200, JSON_TYPE, PUBLIC_FOR_A_SECOND, publicJson));
    },
  );

  api.post(
    '/v1/sales/:sale/passes',
    { schema: { ...AS_BUYER, summary: 'Get a pass to buy with.', params: SaleParams, response: { 201: PassView } } },
    async (request, reply) => {
      const sale = await findSale(catalog, request.params.sale);
      const { buyer } = await admit(services, request, 'passes', sale);
      return reply.code(201).send(admission.passes.issue(sale, buyer, clock() + PASS_LIFETIME_MS));
    },
  );
}
