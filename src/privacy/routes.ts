import { Type } from 'typebox';
import { buyerTagOf } from '../admission/buyer-tag.ts';
import type { Policies } from '../admission/policy.ts';
import { ACCOUNT_PREFIX, buyerIdOfAccount } from '../contract/buyer-ids.ts';
import { BuyerData, Retention } from '../contract/privacy.ts';
import { orThrow } from '../contract/refusals.ts';
import { BuyerId } from '../contract/schema.ts';
import type { Api } from '../platform/http/api.ts';
import type { Catalog } from '../sales/catalog.ts';
import { noteChanges } from '../staff/action-log.ts';
import type { Eraser } from './eraser.ts';
import type { PrivacyQueries } from './queries.ts';
import { viewBuyer } from './view-buyer.ts';

const BUYER_PATH = '/v1/admin/buyers/:buyer';
const RETENTION_PATH = '/v1/admin/retention';
const params = Type.Object({ buyer: BuyerId });

export interface PrivacyRouteParts {
  catalog: Catalog;
  eraser: Eraser;
  policies: Policies;
  queries: PrivacyQueries;
  bulkQueries: PrivacyQueries;
}

/** An account's name is one in any letter case. */
const idOf = (typed: string) =>
  typed.startsWith(ACCOUNT_PREFIX) ? buyerIdOfAccount(typed.slice(ACCOUNT_PREFIX.length)) : typed;

export function privacyRoutes(api: Api, { catalog, eraser, policies, queries, bulkQueries }: PrivacyRouteParts): void {
  const read = async (buyer: string) =>
    viewBuyer(catalog, buyer, await bulkQueries.readBuyer(buyer), await bulkQueries.findCopiesOfBuyer(buyer));

  api.get(
    BUYER_PATH,
    {
      schema: { 'x-role': 'support', summary: 'All that is kept about a buyer.', params, response: { 200: BuyerData } },
    },
    (request) => read(idOf(request.params.buyer)),
  );

  api.delete(
    BUYER_PATH,
    { schema: { 'x-role': 'owner', summary: 'Erase a buyer for good.', params, response: { 200: Type.Object({}) } } },
    async (request) => {
      const buyer = idOf(request.params.buyer);
      orThrow(await eraser.eraseBuyer(buyer));
      noteChanges(request, [`erased: ${buyerTagOf(buyer)}`]);
      return {};
    },
  );

  const keepDays = async () => (await policies.get()).keepPersonalDataDays ?? null;

  api.get(
    RETENTION_PATH,
    {
      schema: { 'x-role': 'viewer', summary: 'How long personal data outlives a sale.', response: { 200: Retention } },
    },
    async () => ({ keepDays: await keepDays() }),
  );

  api.put(
    RETENTION_PATH,
    {
      schema: {
        'x-role': 'owner',
        summary: 'Set it, for past sales too.',
        body: Retention,
        response: { 200: Retention },
      },
    },
    async (request) => {
      noteChanges(request, [`keepDays: ${(await keepDays()) ?? '-'} → ${request.body.keepDays ?? '-'}`]);
      await policies.put(await queries.saveRetention(request.body.keepDays));
      return request.body;
    },
  );
}
