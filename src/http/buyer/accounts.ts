import type { FastifyReply } from 'fastify';
import Type from 'typebox';
import { ACCOUNT_PREFIX, buyerIdOfAccount } from '../../sale/account-names.ts';
import { buyerTagOf } from '../../sale/order-id.ts';
import { invalid, orThrow } from '../../sale/refusals.ts';
import { isBuyerId, Line, Shaped, Strict } from '../../sale/schema.ts';
import { SessionView } from '../../sale/views.ts';
import type { Api } from '../api.ts';
import { findSale, SaleParams } from '../lookups.ts';
import type { Services } from '../services.ts';
import { ChallengeView } from './doors.ts';
import { AS_BUYER, admit, admitAnyone, attemptAt } from './visit.ts';

const Credentials = Strict({
  name: Line(100, 'Such as an e-mail address or a phone number. Letter case does not count.'),
  password: Shaped('^.{8,200}$', 'text of 8 to 200 characters'),
});

export function accountRoutes(api: Api, services: Services): void {
  const { catalog, admission, accounts, clock } = services;
  const about = (summary: string) => ({
    tags: ['buyer'],
    summary,
    params: SaleParams,
    body: Credentials,
    response: { 201: SessionView },
  });

  async function admitName(reply: FastifyReply, saleId: string, name: string): Promise<string> {
    const [sale, buyer] = [await findSale(catalog, saleId), buyerIdOfAccount(name)];
    if (buyer === ACCOUNT_PREFIX || !isBuyerId(buyer)) throw invalid('name must be text of 1 to 100 characters.');
    const visitor = { buyer, buyerTag: buyerTagOf(buyer), expiresAt: 0 };
    orThrow(await admission.admit({ ...attemptAt(services, reply.raw, 'accounts', sale, undefined), visitor }));
    return buyer;
  }

  api.post(
    '/v1/sales/:sale/accounts',
    { schema: about('Sign up. The account serves every sale that takes accounts.') },
    async ({ params, body }, reply) => {
      await admission.refuseIfEssentialOnly(clock());
      const buyer = await admitName(reply, params.sale, body.name);
      orThrow(await accounts.signUp(buyer, body.password, clock()));
      return reply.code(201).send(admission.identity.startSession(buyer, clock()));
    },
  );

  api.post('/v1/sales/:sale/sessions', { schema: about('Log in.') }, async ({ params, body }, reply) => {
    const buyer = await admitName(reply, params.sale, body.name);
    orThrow(await accounts.logIn(buyer, body.password));
    return reply.code(201).send(admission.identity.startSession(buyer, clock()));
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
      orThrow(await admitAnyone(services, reply.raw, sale));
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
    async (_request, reply) => ({ buyer: (await admit(services, reply, 'reads')).buyer }),
  );
}
