import type { ServerResponse } from 'node:http';
import Type from 'typebox';
import type { Admission } from '../admission/admission.ts';
import { orThrow, type Refusal } from '../contract/refusals.ts';
import { Line, Strict } from '../contract/schema.ts';
import { isHolding, isTrip, ownAddress, VISITOR_PREFIX } from '../contract/site-rules.ts';
import type { Rooms } from '../line/rooms.ts';
import type { Clock } from '../platform/clock.ts';
import { answer } from '../platform/http/answers.ts';
import { buyerRoute } from '../platform/http/buyer-route.ts';
import { type FastRoute, pathParameter } from '../platform/http/fast-route.ts';
import { bearerOf } from '../platform/http/request.ts';
import { stateOf } from '../sales/sale.ts';
import type { StatusCache } from '../sales/status.ts';
import { type Site, type Sites, wayIn } from './sites.ts';

/** This also allows for a connector whose clock is a little off. */
const TICKET_MS = 300_000;
const MAX_ADDRESS_LENGTH = 2400;

interface Parts {
  sites: Sites;
  admission: Admission;
  rooms: Rooms;
  status: StatusCache;
  clock: Clock;
}

export function visitorRoutes({ sites, admission, rooms, status, clock }: Parts): FastRoute[] {
  /** Tickets are free until the queue holds, so none of those may outlast that. */
  function ticketEndOf({ rules: { holdsFrom } }: Site): number {
    const now = clock.now();
    return Math.min(now + TICKET_MS, now < holdsFrom ? holdsFrom : Infinity);
  }

  /** Going in without a place meets the same guards as taking one. A crowd is sent to the page before any of that. */
  async function mayWalkIn({ sale }: Site, trip: string, response: ServerResponse): Promise<boolean> {
    if (stateOf(sale, clock.now()) !== 'open' || (await status.roomOf(sale))?.waiting) return false;
    const request = { ...admission.describe(response, 'room', sale), credential: VISITOR_PREFIX + trip };
    const refusal = await admission.admit(request);
    return !refusal && request.identity !== undefined && (await rooms.passDoor(sale, request.identity, true)) === null;
  }

  async function nextAddress(site: Site, query: URLSearchParams, response: ServerResponse): Promise<string> {
    const { sale, rules } = site;
    const [to, trip] = [ownAddress(rules.origins, query.get('to')), query.get('trip') ?? ''];
    if (!isTrip(trip)) return `${rules.publicUrl}/s/${sale.id}`;
    // The page explains whatever has gone wrong, and tries again.
    const isIn = !isHolding(rules, clock.now()) || (await mayWalkIn(site, trip, response).catch(() => false));
    return isIn
      ? wayIn(site, to, trip, ticketEndOf(site))
      : `${rules.publicUrl}/s/${sale.id}?to=${encodeURIComponent(to)}&trip=${trip}`;
  }

  async function redeem({ sale, rules }: Site, response: ServerResponse): Promise<Refusal | undefined> {
    const visitor = await admission.admitBuyer(response, 'reads', sale);
    if (!isHolding(rules, clock.now())) return undefined;
    return (await rooms.passDoor(sale, visitor, false)) ?? undefined;
  }

  return [
    {
      method: 'GET',
      path: '/v1/sites/{id}/enter',
      describe: {
        tags: ['sites'],
        summary: 'A connector sends visitors here, with `to` and `trip` in the query.',
        parameters: [pathParameter('id')],
        responses: { 302: { description: "Back to the site with a ticket, or on to the queue's page." } },
      },
      async handle(response, [id = '']) {
        const query = new URLSearchParams(response.req.url?.replace(/^[^?]*/, ''));
        const moved = answer(302, 'text/plain', 'no-store', '');
        moved.headers.push('location', await nextAddress(await sites.find(id), query, response));
        return moved;
      },
    },
    buyerRoute(
      {
        method: 'POST',
        path: '/v1/sites/{sale}/tickets',
        summary: "Redeem my place in a site's queue, once it has been reached.",
        input: Strict({ to: Type.Optional(Line(MAX_ADDRESS_LENGTH, 'The address that the visitor asked for.')) }),
        maxBodyBytes: 2 * MAX_ADDRESS_LENGTH,
        status: 201,
        view: Type.Object({ url: Type.String({ description: 'It works only in the browser that set out.' }) }),
      },
      async (response, id, { to }) => {
        const site = await sites.find(id);
        orThrow(await redeem(site, response));
        const trip = bearerOf(response.req)?.slice(VISITOR_PREFIX.length) ?? '';
        return { url: wayIn(site, to, trip, ticketEndOf(site)) };
      },
    ),
  ];
}
