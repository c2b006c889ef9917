import Type from 'typebox';
import type { Admission } from '../admission/admission.ts';
import type { SignOuts } from '../buyers/sign-outs.ts';
import { orThrow, Refused, refuse } from '../contract/refusals.ts';
import { Line, Shaped, Strict, Typed } from '../contract/schema.ts';
import { ChallengeView, CodeSent, SessionView } from '../contract/views.ts';
import type { Clock } from '../platform/clock.ts';
import type { Api } from '../platform/http/api.ts';
import { AS_BUYER } from '../platform/http/api.ts';
import type { Catalog } from '../sales/catalog.ts';
import { findSale, SaleParams } from '../sales/find-sale.ts';
import type { SignIn } from './sign-in.ts';

const Credentials = Strict({
  name: Typed(100, 'Such as an e-mail address or a phone number. Letter case does not count.'),
  password: Shaped('^.{8,200}$', 'text of 8 to 200 characters'),
});

const Recipient = Strict({
  email: Type.Optional(Typed(100, 'An e-mail address.')),
  phone: Type.Optional(Typed(40, 'A mobile number, in place of an address.')),
});
const CodeBody = Strict({
  ...Recipient.properties,
  code: Typed(40),
  password: Type.Optional(Credentials.properties.password),
  newPassword: Type.Optional(Credentials.properties.password),
});

export interface AccountRouteParts {
  catalog: Catalog;
  admission: Admission;
  signIn: SignIn;
  signOuts: SignOuts;
  clock: Clock;
}

export function accountRoutes(api: Api, { catalog, admission, signIn, signOuts, clock }: AccountRouteParts): void {
  const about = (summary: string) => ({
    tags: ['buyer'],
    summary,
    params: SaleParams,
    body: Credentials,
    response: { 201: SessionView },
  });

  api.post(
    '/v1/sales/:sale/accounts',
    { schema: about('Sign up. The account serves every sale that takes accounts.') },
    async ({ params, body }, reply) =>
      reply
        .code(201)
        .send(await signIn.signUp(reply.raw, await findSale(catalog, params.sale), body.name, body.password)),
  );

  api.post('/v1/sales/:sale/sessions', { schema: about('Log in.') }, async ({ params, body }, reply) =>
    reply.code(201).send(await signIn.logIn(reply.raw, await findSale(catalog, params.sale), body.name, body.password)),
  );

  api.post(
    '/v1/sales/:sale/sign-in-codes',
    {
      schema: {
        ...about('Send a code to an address. The answer is the same whether or not it has an account.'),
        body: Recipient,
        response: { 202: CodeSent },
      },
    },
    async ({ params, body }, reply) => {
      return reply.code(202).send(await signIn.askForCode(reply.raw, await findSale(catalog, params.sale), body));
    },
  );

  api.post(
    '/v1/sales/:sale/verified-sessions',
    {
      schema: {
        ...about('Sign in with a code, which makes the account if need be. It can also reset the password.'),
        body: CodeBody,
      },
    },
    async ({ params, body }, reply) =>
      reply.code(201).send(await signIn.logInWithCode(reply.raw, await findSale(catalog, params.sale), body)),
  );

  api.post(
    '/v1/sales/:sale/wechat-sessions',
    {
      schema: {
        ...about("Sign in with the code that WeChat's log-in sent me back with."),
        body: Strict({ code: Line(200) }),
      },
    },
    async ({ params, body }, reply) =>
      reply.code(201).send(await signIn.logInWithWeChat(reply.raw, await findSale(catalog, params.sale), body.code)),
  );

  api.post(
    '/v1/sales/:sale/sessions/challenge',
    {
      schema: {
        ...about(
          'Get the challenge that signing in needs while a name is being guessed at, or codes are much asked for.',
        ),
        body: Strict({ name: Credentials.properties.name }),
        response: { 200: ChallengeView },
      },
    },
    async ({ params, body }, reply) => {
      const sale = await findSale(catalog, params.sale);
      orThrow(await admission.admitAnyone(reply.raw, sale));
      return admission.challenges.issue(sale, await signIn.tagOfChallenge(sale, body.name), clock.now());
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

  api.delete(
    '/v1/me/session',
    {
      schema: { ...AS_BUYER, summary: "Sign out: end a built-in account's token.", response: { 200: Type.Object({}) } },
    },
    async (_request, reply) => {
      const identity = await admission.admitBuyer(reply.raw, 'reads');
      if (identity.signedInAt === undefined)
        throw new Refused(
          refuse('wrong_state', "A shop's token lasts until its exp. Only the shop can end its sign-in."),
        );
      await signOuts.endSession(identity, clock.now());
      return {};
    },
  );
}
