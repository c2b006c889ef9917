import { Type } from 'typebox';
import { Details, MAX_DETAILS_BYTES } from '../../contract/details.ts';
import { asksForDetails } from '../../contract/details-form.ts';
import { invalid, orThrow } from '../../contract/refusals.ts';
import { destinationsFor, destinationsOf } from '../../contract/shipping.ts';
import type { Clock } from '../../platform/clock.ts';
import type { Api } from '../../platform/http/api.ts';
import { AS_BUYER } from '../../platform/http/api.ts';
import type { Catalog } from '../../sales/catalog.ts';
import { noteChanges } from '../../staff/action-log.ts';
import { checkDetails } from '../check-details.ts';
import { orderNumberOf } from '../order-number.ts';
import type { OrderQueries } from '../queries.ts';
import type { OwnOrderParts } from './locate-order.ts';
import { locateOrder, locateOwnOrder, OrderParams } from './locate-order.ts';

const PATH = '/v1/orders/:id/details';
const ASKS_FOR_NONE = invalid('This sale asks for no details.');
const DetailsOrNone = Type.Object({ details: Type.Union([Details, Type.Null()]) });

export function detailsRoutes(api: Api, parts: OwnOrderParts & { queries: OrderQueries; clock: Clock }): void {
  const { queries, clock } = parts;
  api.get(
    PATH,
    {
      schema: {
        ...AS_BUYER,
        summary: 'Read the details that I gave.',
        params: OrderParams,
        response: { 200: DetailsOrNone },
      },
    },
    async ({ params }, reply) => {
      const { sale, tags } = await locateOwnOrder(parts, reply, params.id);
      return { details: (await queries.readDetails(sale.id, [tags]))[0] ?? null };
    },
  );

  api.put(
    PATH,
    {
      bodyLimit: MAX_DETAILS_BYTES,
      schema: {
        ...AS_BUYER,
        summary: 'Give what the sale asks of its winners. It can be changed until the order is paid.',
        params: OrderParams,
        body: Details,
        response: { 200: Details },
      },
    },
    async ({ params, body, headers }, reply) => {
      const { sale, tags, order } = await locateOwnOrder(parts, reply, params.id);
      if (!asksForDetails(sale)) throw ASKS_FOR_NONE;
      const details = await checkDetails(sale, body, destinationsFor(sale, order, order.shippingFee ?? 0));
      orThrow(
        await queries.saveDetails(
          sale.id,
          tags,
          details,
          { languages: headers['accept-language'], hasMail: parts.admission.hasMail() },
          clock.now(),
        ),
      );
      return details;
    },
  );
}

export function correctionRoute(
  api: Api,
  { catalog, admission, queries, clock }: OwnOrderParts & { queries: OrderQueries; clock: Clock },
): void {
  api.put(
    '/v1/admin/orders/:id/details',
    {
      bodyLimit: MAX_DETAILS_BYTES,
      schema: {
        'x-role': 'support',
        summary: "Correct an order's details, also once it is paid. No price changes.",
        params: OrderParams,
        body: Details,
        response: { 200: Details },
      },
    },
    async (request) => {
      const { sale, tags } = await locateOrder(catalog, request.params.id);
      if (!asksForDetails(sale)) throw ASKS_FOR_NONE;
      const [before] = await queries.readDetails(sale.id, [tags]);
      const countries = destinationsOf(sale);
      // The sale may have stopped shipping to this order's country.
      if (before?.address && !countries.includes(before.address.country)) countries.push(before.address.country);
      const details = await checkDetails(sale, request.body, countries);
      const { seq } = orThrow(
        await queries.saveDetails(sale.id, tags, details, { isStaff: true, hasMail: admission.hasMail() }, clock.now()),
      );
      // The log outlives an erasure, so it says which parts changed and not how.
      const parts = Object.keys(Details.properties) as (keyof Details)[];
      const changed = parts.filter((part) => JSON.stringify(before?.[part]) !== JSON.stringify(details[part]));
      noteChanges(request, [`${orderNumberOf(sale, seq)} details: ${changed.join(', ') || '-'}`]);
      return details;
    },
  );
}

export function shopDetailsRoute(api: Api, catalog: Catalog, queries: OrderQueries): void {
  api.get(
    '/v1/shop/orders/:id/details',
    {
      schema: {
        summary: "Read the details that an order's buyer gave.",
        params: OrderParams,
        response: { 200: DetailsOrNone },
      },
    },
    async ({ params }) => {
      const { sale, tags } = await locateOrder(catalog, params.id);
      return { details: (await queries.readDetails(sale.id, [tags]))[0] ?? null };
    },
  );
}
