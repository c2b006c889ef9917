import Type from 'typebox';
import { ANY_TRIP } from '../connector/signatures.ts';
import { SaleId } from '../contract/sale-document.ts';
import { Time } from '../contract/schema.ts';
import { SiteChange, SiteDocument, SiteView, SiteWithKey } from '../contract/site.ts';
import { formatTime } from '../contract/time.ts';
import type { PublicRoom } from '../line/public-room.ts';
import type { Clock } from '../platform/clock.ts';
import type { Api } from '../platform/http/api.ts';
import { differences } from '../sales/describe-changes.ts';
import type { SaleEditor } from '../sales/editor.ts';
import { type Sale, stateOf } from '../sales/sale.ts';
import { noteChanges } from '../staff/action-log.ts';
import type { SiteQueries } from './queries.ts';
import { documentOf, isSite } from './read-site.ts';
import { NO_SUCH_SITE, type Sites, wayIn } from './sites.ts';

const PATH = '/v1/admin/sites/:id';
const STAFF_LINK_MS = 3_600_000;
const LISTED_AFTER_CLOSING_MS = 30 * 86_400_000;
const params = Type.Object({ id: SaleId });

interface Parts {
  sites: Sites;
  queries: SiteQueries;
  editor: SaleEditor;
  publicRoom: PublicRoom;
  clock: Clock;
}

export function siteRoutes(api: Api, { sites, queries, editor, publicRoom, clock }: Parts): void {
  async function view(sale: Sale | null): Promise<SiteView> {
    if (!isSite(sale)) throw NO_SUCH_SITE;
    const { id, paused, site } = sale;
    const state = stateOf(sale, clock.now());
    return {
      id,
      ...documentOf(sale),
      paused,
      isOpenToAll: site.isOpenToAll,
      state,
      ...(await publicRoom.visitors(sale)),
    };
  }
  const viewWithKey = async (sale: Sale | null) => ({ ...(await view(sale)), key: sale?.site?.keys[0] ?? '' });
  const managing = (summary: string) => ({ 'x-role': 'manager' as const, summary, params });

  api.get(
    '/v1/admin/sites',
    {
      schema: {
        'x-role': 'viewer',
        summary: "The sites' queues with their figures, until 30 days after they close.",
        response: { 200: Type.Object({ sites: Type.Array(SiteView) }) },
      },
    },
    async () => {
      const listed = await queries.listSales(clock.now() - LISTED_AFTER_CLOSING_MS, { archived: false });
      const shown = listed.filter(({ isSite, rehearsal }) => isSite && !rehearsal);
      return { sites: await Promise.all(shown.map(({ id }) => queries.readSale(id).then(view))) };
    },
  );

  api.get(
    PATH,
    { schema: { ...managing("A site's queue, with its key."), response: { 200: SiteWithKey } } },
    (request) => queries.readSale(request.params.id).then(viewWithKey),
  );

  api.put(
    PATH,
    {
      schema: {
        ...managing("Create or update a site's queue."),
        body: SiteDocument,
        response: { 200: SiteWithKey, 201: SiteWithKey },
      },
    },
    async (request, reply) => {
      const { sale, before, created } = await sites.save(request.params.id, request.body);
      const [from, to] = [before, sale].map((each) => (isSite(each) ? documentOf(each) : {}));
      noteChanges(request, differences({ ...from }, { ...to }, ''));
      return reply.code(created ? 201 : 200).send(await viewWithKey(sale));
    },
  );

  api.patch(
    PATH,
    {
      schema: {
        ...managing('Change the rate, pause, or let everyone in.'),
        body: SiteChange,
        response: { 200: SiteView },
      },
    },
    async (request) => {
      const { paused, ...changes } = request.body;
      const { sale } = await sites.change(request.params.id, () => changes);
      noteChanges(request, differences({}, request.body, ''));
      return view(paused === undefined ? sale : (await editor.setPaused(sale.id, paused)).sale);
    },
  );

  api.post(
    `${PATH}/keys`,
    { schema: { ...managing('Make a new key. Only it and the one before it work.'), response: { 201: SiteWithKey } } },
    async (request, reply) => reply.code(201).send(await viewWithKey((await sites.changeKey(request.params.id)).sale)),
  );

  api.post(
    `${PATH}/staff-links`,
    {
      schema: {
        'x-role': 'support',
        summary: 'Make a link with which anyone skips the queue, for an hour.',
        params,
        response: { 201: Type.Object({ url: Type.String(), expiresAt: Time }) },
      },
    },
    async (request, reply) => {
      const expiresAt = clock.now() + STAFF_LINK_MS;
      const url = wayIn(await sites.find(request.params.id), undefined, ANY_TRIP, expiresAt);
      return reply.code(201).send({ url, expiresAt: formatTime(expiresAt) });
    },
  );
}
