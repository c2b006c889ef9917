import type { IncomingMessage } from 'node:http';
import Type from 'typebox';
import { orThrow, Refused, refuse } from '../../contract/refusals.ts';
import { Line, Shaped, Strict } from '../../contract/schema.ts';
import { newId } from '../../platform/chance.ts';
import type { Api } from '../../platform/http/api.ts';
import { hashPassword, isPassword } from '../../platform/passwords.ts';
import { sessionOf } from '../callers.ts';
import { hashOfCredential } from '../credentials.ts';
import { newRecoveryCodes, newSecret, useCode } from '../second-factor.ts';
import type { Member } from '../tables.ts';
import { Code, NewPassword, type SignInParts, WRONG_CODE } from './sign-in.ts';

const password = Line(200, 'The present one.');
const about = (summary: string) => ({ tags: ['console'], summary });

/** A member's own account. These are open to one who still lacks a second factor that is required. */
export function accountRoutes(api: Api, parts: SignInParts & { addressOf(request: IncomingMessage): string }): void {
  const { queries, callers, countGuess, addressOf, clock, chance } = parts;

  async function memberBehind(request: IncomingMessage): Promise<Member> {
    const member = await queries.memberOfSession(hashOfCredential(sessionOf(request)), clock.now());
    if (!member) throw new Refused(refuse('unauthenticated', 'Sign in with your own account.'));
    return member;
  }

  /** A browser that was left open must not be enough to take the account over. */
  async function provedMember(request: IncomingMessage, given: string): Promise<Member> {
    const member = await memberBehind(request);
    orThrow(await countGuess(request, member.id));
    if (!(await isPassword(given, member.passwordHash)))
      throw new Refused(refuse('forbidden', 'The password is wrong.'));
    return member;
  }

  async function change(request: IncomingMessage, member: Member, fields: Partial<Member>): Promise<void> {
    orThrow(await queries.changeSignIn(member, fields, hashOfCredential(sessionOf(request))));
    callers.checkAllAgain();
    const action = JSON.stringify({
      request: `${request.method} ${request.url?.split('?')[0]}`,
      changes: [],
      via: 'staff',
    });
    await queries.logAction({
      at: clock.now(),
      id: newId(chance),
      operator: member.name,
      address: addressOf(request),
      action,
    });
  }

  api.put(
    '/admin/password',
    {
      schema: {
        ...about('Change my password, and end my other sessions.'),
        body: Strict({ password, newPassword: NewPassword }),
      },
    },
    async ({ raw, body }) => {
      await change(raw, await provedMember(raw, body.password), { passwordHash: await hashPassword(body.newPassword) });
      return {};
    },
  );

  api.post(
    '/admin/second-factor/secrets',
    {
      schema: {
        ...about('Get a new secret for an authenticator app. Nothing is stored yet.'),
        response: { 200: Type.Object({ secret: Type.String(), uri: Type.String() }) },
      },
    },
    async ({ raw }) => newSecret((await memberBehind(raw)).email, chance),
  );

  api.put(
    '/admin/second-factor',
    {
      schema: {
        ...about('Set up my second factor, with a code that shows that my app has the secret.'),
        body: Strict({ password, secret: Shaped('^[A-Z2-7]{32}$', 'a secret that this server gave'), code: Code }),
        response: { 200: Type.Object({ recoveryCodes: Type.Array(Type.String()) }) },
      },
    },
    async ({ raw, body }) => {
      const member = await provedMember(raw, body.password);
      const factor = useCode({ secret: body.secret, usedUpTo: 0, recoveryHashes: [] }, body.code, clock.now());
      if (!factor) throw new Refused(WRONG_CODE);
      const { codes, recoveryHashes } = newRecoveryCodes(chance);
      await change(raw, member, { secondFactor: JSON.stringify({ ...factor, recoveryHashes }) });
      return { recoveryCodes: codes };
    },
  );

  api.post(
    '/admin/second-factor/removal',
    { schema: { ...about('Remove my second factor.'), body: Strict({ password }) } },
    async ({ raw, body }) => {
      await change(raw, await provedMember(raw, body.password), { secondFactor: null });
      return {};
    },
  );
}
