import Type from 'typebox';
import { hasLine } from '../../contract/entry-kinds.ts';
import { PresaleCode } from '../../contract/lines.ts';
import { orThrow, type Refusal } from '../../contract/refusals.ts';
import { Strict, Time } from '../../contract/schema.ts';
import { formatTime } from '../../contract/time.ts';
import { ChallengeView, PassView } from '../../contract/views.ts';
import type { Clock } from '../../platform/clock.ts';
import { onOutage } from '../../platform/errors.ts';
import { type Api, AS_BUYER } from '../../platform/http/api.ts';
import type { Catalog } from '../../sales/catalog.ts';
import { findSale, SaleParams } from '../../sales/find-sale.ts';
import type { Sale } from '../../sales/sale.ts';
import type { StatusCache } from '../../sales/status.ts';
import type { Admission } from '../admission.ts';
import { PASS_LIFETIME_MS, type Passes } from '../passes.ts';
import type { Identity } from '../request.ts';

export interface AdmissionRouteParts {
  catalog: Catalog;
  status: StatusCache;
  admission: Admission;
  passes: Passes;
  /** Says when the buyer's turn in the sale's room ends, or refuses if it is not their turn. */
  turnEndOf(sale: Sale, identity: Identity): Promise<number | Refusal>;
  clock: Clock;
}

export function admissionRoutes(
  api: Api,
  { catalog, status, admission, passes, turnEndOf, clock }: AdmissionRouteParts,
): void {
  const about = (summary: string) => ({ ...AS_BUYER, summary, params: SaleParams });

  api.get(
    '/v1/sales/:sale/challenge',
    { schema: { ...about('Get a challenge to solve.'), response: { 200: ChallengeView } } },
    async ({ params }, reply) => {
      const sale = await findSale(catalog, params.sale);
      return admission.challenges.issue(sale, (await admission.admitBuyer(reply.raw, 'reads', sale)).buyerTag, clock());
    },
  );

  api.post(
    '/v1/sales/:sale/passes',
    {
      schema: { ...about('Get a pass to buy with.'), body: Strict({ code: PresaleCode }), response: { 201: PassView } },
    },
    async ({ params, body }, reply) => {
      const sale = await findSale(catalog, params.sale);
      const identity = await admission.admitBuyer(reply.raw, 'passes', sale, body.code);
      // This header tells nginx to answer the next requests for passes itself.
      if (await status.isSoldOut(sale).catch(onOutage(false))) reply.raw.setHeader('flashgate-sold-out', '1');
      const expiresAt = hasLine(sale) ? orThrow(await turnEndOf(sale, identity)) : clock() + PASS_LIFETIME_MS;
      return reply.code(201).send(passes.issue(sale, identity, expiresAt));
    },
  );

  api.get(
    '/v1/time',
    { schema: { tags: ['buyer'], summary: "The server's clock.", response: { 200: Type.Object({ now: Time }) } } },
    async (_request, reply) => {
      orThrow(await admission.admitAnyone(reply.raw));
      return { now: formatTime(clock()) };
    },
  );
}
