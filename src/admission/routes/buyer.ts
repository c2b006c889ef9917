import Type from 'typebox';
import type { Identity } from '../../buyers/identity.ts';
import { hasLine } from '../../contract/entry-kinds.ts';
import { PresaleCode } from '../../contract/lines.ts';
import { orThrow, type Refusal } from '../../contract/refusals.ts';
import { Strict, Time } from '../../contract/schema.ts';
import { formatTime } from '../../contract/time.ts';
import { ChallengeView, PassView } from '../../contract/views.ts';
import type { Clock } from '../../platform/clock.ts';
import { onOutage } from '../../platform/errors.ts';
import { type Api, AS_BUYER } from '../../platform/http/api.ts';
import { buyerRoute } from '../../platform/http/buyer-route.ts';
import type { FastRoute } from '../../platform/http/fast-route.ts';
import type { Catalog } from '../../sales/catalog.ts';
import { findSale, SaleParams } from '../../sales/find-sale.ts';
import type { Sale } from '../../sales/sale.ts';
import type { StatusCache } from '../../sales/status.ts';
import type { Admission } from '../admission.ts';
import { PASS_LIFETIME_MS, type Passes } from '../passes.ts';

export interface AdmissionRouteParts {
  catalog: Catalog;
  status: StatusCache;
  admission: Admission;
  passes: Passes;
  /** Says when the buyer's turn in the sale's room ends, or refuses if it is not their turn. */
  turnEndOf(sale: Sale, identity: Identity): Promise<number | Refusal>;
  clock: Clock;
}

export function passRoute({ catalog, status, admission, passes, turnEndOf, clock }: AdmissionRouteParts): FastRoute {
  return buyerRoute(
    {
      method: 'POST',
      path: '/v1/sales/{sale}/passes',
      summary: 'Get a pass to buy with.',
      input: Strict({ code: PresaleCode }),
      status: 201,
      view: PassView,
    },
    async (response, saleId, { code }) => {
      const sale = await findSale(catalog, saleId);
      const identity = await admission.admitBuyer(response, 'passes', sale, code);
      if (hasLine(sale)) return passes.issue(sale, identity, orThrow(await turnEndOf(sale, identity)));
      // This header tells nginx to answer the next requests for passes itself.
      if (await status.isSoldOut(sale).catch(onOutage(false))) response.setHeader('flashgate-sold-out', '1');
      return passes.issue(sale, identity, clock.now() + PASS_LIFETIME_MS);
    },
  );
}

export function admissionRoutes(
  api: Api,
  { catalog, admission, clock }: Pick<AdmissionRouteParts, 'catalog' | 'admission' | 'clock'>,
): void {
  api.get(
    '/v1/sales/:sale/challenge',
    {
      schema: {
        ...AS_BUYER,
        summary: 'Get a challenge to solve.',
        params: SaleParams,
        response: { 200: ChallengeView },
      },
    },
    async ({ params }, reply) => {
      const sale = await findSale(catalog, params.sale);
      return admission.challenges.issue(
        sale,
        (await admission.admitBuyer(reply.raw, 'reads', sale)).buyerTag,
        clock.now(),
      );
    },
  );

  api.post(
    '/v1/sales/:sale/code-checks',
    {
      schema: {
        ...AS_BUYER,
        summary: 'Check that a presale code would let me in now, or that I need none any more. It uses nothing up.',
        params: SaleParams,
        body: Strict({ code: PresaleCode }),
        response: { 200: Type.Object({}) },
      },
    },
    async ({ params, body }, reply) => {
      const sale = await findSale(catalog, params.sale);
      const identity = await admission.admitBuyer(reply.raw, 'reads', sale);
      const request = { ...admission.describe(reply.raw, 'reads', sale, undefined, body.code), identity };
      orThrow(await admission.codes.check(request, sale, identity));
      return {};
    },
  );

  api.get(
    '/v1/time',
    { schema: { tags: ['buyer'], summary: "The server's clock.", response: { 200: Type.Object({ now: Time }) } } },
    async (_request, reply) => {
      orThrow(await admission.admitAnyone(reply.raw));
      return { now: formatTime(clock.now()) };
    },
  );
}
