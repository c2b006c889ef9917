import Type from 'typebox';
import { PASS_LIFETIME_MS } from '../../admission/passes.ts';
import { ENTRANTS_PER_PAGE } from '../../admission/room/rooms.ts';
import { onOutage } from '../../runtime/errors.ts';
import { orThrow, Refused, refuse } from '../../sale/refusals.ts';
import { Digits, Strict } from '../../sale/schema.ts';
import { DrawPage, PassView, PlaceView } from '../../sale/views.ts';
import type { Api } from '../api.ts';
import { findSale, SaleParams } from '../lookups.ts';
import type { Services } from '../services.ts';
import { AS_BUYER, admit, admitAnyone } from './visit.ts';

export const ChallengeView = Type.Object(
  { parameters: Type.Object({}), signature: Type.Optional(Type.String()) },
  {
    description:
      'An ALTCHA challenge. Send base64 of the JSON { challenge, solution } as the header Flashgate-Challenge.',
  },
);

/** What stands before a purchase: the challenge, the room and the pass. */
export function doorRoutes(api: Api, services: Services): void {
  const { catalog, clock, admission, rooms } = services;
  const about = (summary: string) => ({ ...AS_BUYER, summary, params: SaleParams });

  async function findRoom(id: string) {
    const sale = await findSale(catalog, id);
    if (sale.entry !== 'room') throw new Refused(refuse('not_found', 'This sale has no room.'));
    return sale;
  }

  api.get(
    '/v1/sales/:sale/challenge',
    { schema: { ...about('Get a challenge to solve.'), response: { 200: ChallengeView } } },
    async ({ params }, reply) => {
      const sale = await findSale(catalog, params.sale);
      return admission.challenges.issue(sale, (await admit(services, reply, 'reads', sale)).buyerTag, clock());
    },
  );

  api.post(
    '/v1/sales/:sale/room',
    { schema: { ...about('Join the room.'), response: { 200: PlaceView } } },
    async ({ params }, reply) => {
      const sale = await findRoom(params.sale);
      return orThrow(await rooms.join(sale, await admit(services, reply, 'room', sale)));
    },
  );

  api.get(
    '/v1/sales/:sale/room',
    { schema: { ...about('Read my place.'), response: { 200: PlaceView } } },
    async ({ params }, reply) => {
      const sale = await findRoom(params.sale);
      return orThrow(await rooms.look(sale, await admit(services, reply, 'reads', sale)));
    },
  );

  api.get(
    '/v1/sales/:sale/draw',
    {
      schema: {
        tags: ['buyer'],
        summary: `Those who joined before the opening, ${ENTRANTS_PER_PAGE} at a time.`,
        params: SaleParams,
        querystring: Strict({ from: Type.Optional(Digits('How many to skip.')) }),
        response: { 200: DrawPage },
      },
    },
    async ({ params, query }, reply) => {
      const sale = await findRoom(params.sale);
      orThrow(await admitAnyone(services, reply.raw, sale));
      await admission.refuseIfEssentialOnly(clock());
      const page = orThrow(await rooms.draw(sale, Number(query.from ?? 0)));
      return reply.header('cache-control', 'public, max-age=60').send(page);
    },
  );

  api.post(
    '/v1/sales/:sale/passes',
    { schema: { ...about('Get a pass to buy with.'), response: { 201: PassView } } },
    async ({ params }, reply) => {
      const sale = await findSale(catalog, params.sale);
      const visitor = await admit(services, reply, 'passes', sale);
      // For the edge, which then answers the next requests itself.
      if (await services.status.isSoldOut(sale).catch(onOutage(false))) reply.raw.setHeader('flashgate-sold-out', '1');
      const expiresAt = sale.entry === 'room' ? orThrow(await rooms.turnOf(sale, visitor)) : clock() + PASS_LIFETIME_MS;
      return reply.code(201).send(admission.passes.issue(sale, visitor.buyer, expiresAt));
    },
  );
}
