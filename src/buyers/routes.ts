import type { FastifyReply } from 'fastify';
import Type from 'typebox';
import type { Admission } from '../admission/admission.ts';
import { buyerTagOf } from '../admission/buyer-tag.ts';
import { ACCOUNT_PREFIX, buyerIdOfAccount } from '../contract/buyer-ids.ts';
import { invalid, orThrow } from '../contract/refusals.ts';
import { isBuyerId, Line, Shaped, Strict } from '../contract/schema.ts';
import { ChallengeView, SessionView } from '../contract/views.ts';
import type { Clock } from '../platform/clock.ts';
import type { Api } from '../platform/http/api.ts';
import { AS_BUYER } from '../platform/http/api.ts';
import type { Catalog } from '../sales/catalog.ts';
import { findSale, SaleParams } from '../sales/find-sale.ts';
import type { Accounts } from './accounts.ts';
import type { BuyerTokens } from './tokens.ts';

const Credentials = Strict({
  name: Line(100, 'Such as an e-mail address or a phone number. Letter case does not count.'),
  password: Shaped('^.{8,200}$', 'text of 8 to 200 characters'),
});

export interface AccountRouteParts {
  catalog: Catalog;
  admission: Admission;
  accounts: Accounts;
  tokens: BuyerTokens;
  clock: Clock;
}

export function accountRoutes(api: Api, { catalog, admission, accounts, tokens, clock }: AccountRouteParts): void {
  const about = (summary: string) => ({
    tags: ['buyer'],
    summary,
    params: SaleParams,
    body: Credentials,
    response: { 201: SessionView },
  });

  async function admitName(reply: FastifyReply, saleId: string, name: string): Promise<string> {
    const sale = await findSale(catalog, saleId);
    const buyer = buyerIdOfAccount(name);
    if (buyer === ACCOUNT_PREFIX || !isBuyerId(buyer)) throw invalid('name must be text of 1 to 100 characters.');
    const identity = { buyer, buyerTag: buyerTagOf(buyer), expiresAt: 0 };
    orThrow(await admission.admit({ ...admission.describe(reply.raw, 'accounts', sale, undefined), identity }));
    return buyer;
  }

  api.post(
    '/v1/sales/:sale/accounts',
    { schema: about('Sign up. The account serves every sale that takes accounts.') },
    async ({ params, body }, reply) => {
      await admission.refuseIfEssentialOnly();
      const buyer = await admitName(reply, params.sale, body.name);
      orThrow(await accounts.signUp(buyer, body.password, clock()));
      return reply.code(201).send(tokens.startSession(buyer, clock()));
    },
  );

  api.post('/v1/sales/:sale/sessions', { schema: about('Log in.') }, async ({ params, body }, reply) => {
    const buyer = await admitName(reply, params.sale, body.name);
    orThrow(await accounts.logIn(buyer, body.password));
    return reply.code(201).send(tokens.startSession(buyer, clock()));
  });

  api.post(
    '/v1/sales/:sale/sessions/challenge',
    {
      schema: {
        ...about('Get the challenge that a log-in needs while a name is being guessed at.'),
        body: Strict({ name: Credentials.properties.name }),
        response: { 200: ChallengeView },
      },
    },
    async ({ params, body }, reply) => {
      const sale = await findSale(catalog, params.sale);
      orThrow(await admission.admitAnyone(reply.raw, sale));
      return admission.challenges.issue(sale, buyerTagOf(buyerIdOfAccount(body.name)), clock());
    },
  );

  api.get(
    '/v1/me',
    {
      schema: {
        ...AS_BUYER,
        summary: 'Check a token, which also warms the cache of tokens.',
        response: { 200: Type.Object({ buyer: Type.String() }) },
      },
    },
    async (_request, reply) => ({ buyer: (await admission.admitBuyer(reply.raw, 'reads')).buyer }),
  );
}
