import Type from 'typebox';
import type { Admission } from '../admission/admission.ts';
import { hasLine } from '../contract/entry-kinds.ts';
import { MAX_LINES_BODY_BYTES, PresaleCode, WantedLines } from '../contract/lines.ts';
import { orThrow, Refused, refuse } from '../contract/refusals.ts';
import { Digits, Strict } from '../contract/schema.ts';
import { DrawPage, PlaceView } from '../contract/views.ts';
import type { Api } from '../platform/http/api.ts';
import { AS_BUYER } from '../platform/http/api.ts';
import type { Catalog } from '../sales/catalog.ts';
import { findCachedSale, SaleParams } from '../sales/find-sale.ts';
import { readLines } from '../sales/lines.ts';
import { ENTRANTS_PER_PAGE, type PublicRoom } from './public-room.ts';
import type { Rooms } from './rooms.ts';

export interface RoomRouteParts {
  catalog: Catalog;
  admission: Admission;
  rooms: Rooms;
  publicRoom: PublicRoom;
}

const PATH = '/v1/sales/:sale/room';
const JoinBody = Strict({ lines: Type.Optional(WantedLines), code: PresaleCode });

export function roomRoutes(api: Api, { catalog, admission, rooms, publicRoom }: RoomRouteParts): void {
  const about = (summary: string) => ({ ...AS_BUYER, summary, params: SaleParams, response: { 200: PlaceView } });

  async function findRoom(id: string) {
    const cached = await findCachedSale(catalog, id);
    if (!hasLine(cached.sale)) throw new Refused(refuse('not_found', 'This sale has no room.'));
    return cached;
  }

  api.post(
    PATH,
    {
      schema: { ...about('Join the room with a choice, or change it.'), body: JoinBody },
      bodyLimit: MAX_LINES_BODY_BYTES,
    },
    async ({ params, body }, reply) => {
      const cached = await findRoom(params.sale);
      const lines = body.lines && readLines(cached, body.lines);
      return rooms.join(cached, await admission.admitBuyer(reply.raw, 'room', cached.sale, body.code), lines);
    },
  );

  api.get(PATH, { schema: about('Read my place, which also answers the roll call.') }, async ({ params }, reply) => {
    const { sale } = await findRoom(params.sale);
    return rooms.look(sale, await admission.admitBuyer(reply.raw, 'reads', sale));
  });

  api.delete(PATH, { schema: about('Give up my place, and my turn if it is now.') }, async ({ params }, reply) => {
    const { sale } = await findRoom(params.sale);
    return rooms.leave(sale, await admission.admitBuyer(reply.raw, 'reads', sale));
  });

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
      const { sale } = await findRoom(params.sale);
      orThrow(await admission.admitAnyone(reply.raw, sale));
      await admission.refuseIfEssentialOnly();
      const page = orThrow(await publicRoom.draw(sale, Number(query.from ?? 0)));
      // A draw of nobody may yet be taken back.
      return reply.header('cache-control', page.total > 0 ? 'public, max-age=60' : 'no-store').send(page);
    },
  );
}
