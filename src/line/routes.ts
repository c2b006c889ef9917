import Type from 'typebox';
import type { Admission } from '../admission/admission.ts';
import { Country } from '../contract/details.ts';
import { hasLine } from '../contract/entry-kinds.ts';
import { MAX_LINES_BODY_BYTES, PresaleCode, WantedLines } from '../contract/lines.ts';
import { orThrow, Refused, refuse } from '../contract/refusals.ts';
import { Choice, Digits, Strict } from '../contract/schema.ts';
import { DrawPage, Exclusions, PlaceView } from '../contract/views.ts';
import { JSON_TYPE } from '../platform/http/answers.ts';
import type { Api } from '../platform/http/api.ts';
import { AS_BUYER } from '../platform/http/api.ts';
import { buyerRoute } from '../platform/http/buyer-route.ts';
import { type FastRoute, jsonOf } from '../platform/http/fast-route.ts';
import type { Catalog } from '../sales/catalog.ts';
import { findCachedSale, SaleParams } from '../sales/find-sale.ts';
import { readLines } from '../sales/lines.ts';
import { type PublicReadParts, publicRead, toPublicAnswer } from '../sales/routes/public.ts';
import type { CachedSale } from '../sales/sale.ts';
import { type DrawPages, ENTRANTS_PER_PAGE } from './draw-pages.ts';
import type { ExcludedLists } from './excluded-lists.ts';
import type { Rooms } from './rooms.ts';

export interface RoomRouteParts extends PublicReadParts {
  admission: Admission;
  rooms: Rooms;
  excluded: ExcludedLists;
  drawPages: DrawPages;
}

const JoinBody = Strict({ lines: Type.Optional(WantedLines), code: PresaleCode, country: Type.Optional(Country) });
const LookQuery = Strict({
  hidden: Type.Optional(
    Choice(['true', 'false'], 'The buyer cannot see the page. A turn that passes then keeps the place.'),
  ),
});

async function findRoom(catalog: Catalog, id: string): Promise<CachedSale> {
  const cached = catalog.peek(id) ?? (await findCachedSale(catalog, id));
  if (!hasLine(cached.sale)) throw new Refused(refuse('not_found', 'This sale has no room.'));
  return cached;
}

export function placeRoutes(parts: RoomRouteParts): FastRoute[] {
  const { catalog, admission, rooms, status, excluded } = parts;
  const place = { path: '/v1/sales/{sale}/room', status: 200, view: PlaceView } as const;
  return [
    buyerRoute(
      {
        ...place,
        summary: 'Join the room with a choice, or change it.',
        method: 'POST',
        input: JoinBody,
        maxBodyBytes: MAX_LINES_BODY_BYTES,
      },
      async (response, saleId, body) => {
        const cached = await findRoom(catalog, saleId);
        const lines = body.lines && readLines(cached, body.lines);
        const { sale } = cached;
        const admitted = await admission.admitBuyer(response, 'room', sale, body.code, (buyer) =>
          rooms.hasPlace(sale, buyer),
        );
        return rooms.join(cached, admitted, lines, body.country);
      },
    ),
    buyerRoute(
      {
        ...place,
        summary: 'Read my place, which also answers the roll call and takes a turn up.',
        method: 'GET',
        input: LookQuery,
      },
      async (response, saleId, { hidden }) => {
        const { sale } = await findRoom(catalog, saleId);
        return rooms.look(sale, await admission.admitBuyer(response, 'reads', sale), hidden === 'true');
      },
    ),
    publicRead(
      parts,
      '/v1/sales/{sale}/exclusions/{initial}',
      'The excluded entrants whose receipt begins with this character.',
      jsonOf('The entrants.', Exclusions),
      async ({ sale }, _request, [, initial = '']) =>
        toPublicAnswer(
          JSON.stringify(await excluded.read(sale.id, (await status.roomOf(sale))?.exclusionsHash, initial)),
        ),
    ),
  ];
}

export function roomRoutes(api: Api, { catalog, admission, rooms, status, drawPages }: RoomRouteParts): void {
  const schema = {
    ...AS_BUYER,
    summary: 'Give up my place, and my turn if it is now.',
    params: SaleParams,
    response: { 200: PlaceView },
  };
  api.delete('/v1/sales/:sale/room', { schema }, async ({ params }, reply) => {
    const { sale } = await findRoom(catalog, params.sale);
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
      const { sale } = await findRoom(catalog, params.sale);
      orThrow(await admission.admitAnyone(reply.raw, sale));
      await admission.refuseIfEssentialOnly();
      const drawKey = (await status.roomOf(sale))?.drawKey;
      if (!drawKey) throw new Refused(refuse('not_open', 'The draw has not been made yet.'));
      const { total, json } = await drawPages.read(sale.id, drawKey, Number(query.from ?? 0));
      // A draw of nobody may yet be taken back.
      reply.type(JSON_TYPE).header('cache-control', total > 0 ? 'public, max-age=60' : 'no-store');
      return reply.send(json as unknown as DrawPage);
    },
  );
}
