import Type from 'typebox';
import type { Admission } from '../admission/admission.ts';
import { orThrow, Refused, refuse } from '../contract/refusals.ts';
import { Digits, Strict } from '../contract/schema.ts';
import { DrawPage, PlaceView } from '../contract/views.ts';
import type { Api } from '../platform/http/api.ts';
import { AS_BUYER } from '../platform/http/api.ts';
import type { Catalog } from '../sales/catalog.ts';
import { findSale, SaleParams } from '../sales/find-sale.ts';
import { ENTRANTS_PER_PAGE, type Rooms } from './rooms.ts';

export interface RoomRouteParts {
  catalog: Catalog;
  admission: Admission;
  rooms: Rooms;
}

export function roomRoutes(api: Api, { catalog, admission, rooms }: RoomRouteParts): void {
  const about = (summary: string) => ({ ...AS_BUYER, summary, params: SaleParams });

  async function findRoom(id: string) {
    const sale = await findSale(catalog, id);
    if (sale.entry !== 'room') throw new Refused(refuse('not_found', 'This sale has no room.'));
    return sale;
  }

  api.post(
    '/v1/sales/:sale/room',
    { schema: { ...about('Join the room.'), response: { 200: PlaceView } } },
    async ({ params }, reply) => {
      const sale = await findRoom(params.sale);
      return orThrow(await rooms.join(sale, await admission.admitBuyer(reply.raw, 'room', sale)));
    },
  );

  api.get(
    '/v1/sales/:sale/room',
    { schema: { ...about('Read my place.'), response: { 200: PlaceView } } },
    async ({ params }, reply) => {
      const sale = await findRoom(params.sale);
      return orThrow(await rooms.look(sale, await admission.admitBuyer(reply.raw, 'reads', sale)));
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
      orThrow(await admission.admitAnyone(reply.raw, sale));
      await admission.refuseIfEssentialOnly();
      const page = orThrow(await rooms.draw(sale, Number(query.from ?? 0)));
      return reply.header('cache-control', 'public, max-age=60').send(page);
    },
  );
}
