import type { IncomingMessage } from 'node:http';
import { stringifySetCookie } from 'cookie';
import type { FastifyReply } from 'fastify';
import Type from 'typebox';
import type { Refusal } from '../../contract/refusals.ts';
import { orThrow, Refused, refuse } from '../../contract/refusals.ts';
import { CONSOLE_HEADER } from '../../contract/roles.ts';
import { Line, Shaped, Strict, Typed } from '../../contract/schema.ts';
import { ConsoleSession } from '../../contract/staff.ts';
import { bareEmail } from '../../contract/typed-text.ts';
import { onOutage } from '../../platform/errors.ts';
import { freshFor } from '../../platform/fresh.ts';
import type { Api } from '../../platform/http/api.ts';
import { hashPassword, isPassword } from '../../platform/passwords.ts';
import { SESSION_COOKIE, sessionOf } from '../callers.ts';
import { hashOfCredential, LASTS_MS, memberIdOf, newCredential } from '../credentials.ts';
import { useCode } from '../second-factor.ts';
import type { Member } from '../tables.ts';
import type { StaffRouteParts } from './keys.ts';
import { Email } from './members.ts';

const PATH = '/admin/session';
const FRESH_FOR_MS = 200;
const WRONG_PASSWORD = refuse('unauthenticated', 'The address or the password is wrong.');
export const WRONG_CODE = refuse('second_factor_required', 'The code is wrong, or has been used.');
export const NewPassword = Shaped('^\\P{Cc}{12,200}$', 'text of 12 to 200 characters');
export const Code = Typed(60, 'A one-time password, or a recovery code.');
const NO_INVITATION = refuse('not_found', 'This invitation is used, replaced or too old. Ask for a new one.');

const about = (summary: string) => ({ tags: ['console'], summary, response: { 200: ConsoleSession } });

export interface SignInParts extends StaffRouteParts {
  adminKey: string;
  /** Counts a try at an account's password, and refuses it if there have been too many. */
  countGuess(request: IncomingMessage, account: string): Promise<Refusal | undefined>;
}

/** These routes are the console's own. They are under /admin, so a proxy closes them to strangers with the rest. */
export function signInRoutes(api: Api, { queries, callers, adminKey, countGuess, clock, chance }: SignInParts): void {
  async function signIn(reply: FastifyReply, member: Member, code?: string): Promise<ConsoleSession> {
    const used = member.secondFactor && code && useCode(JSON.parse(member.secondFactor), code, clock.now());
    if (member.secondFactor && !used) throw new Refused(code ? WRONG_CODE : refuse('second_factor_required'));
    const { text, row } = newCredential('session', member.id, { clock, chance });
    const caller = await queries.startSession(row, member, used ? JSON.stringify(used) : null);
    if (!caller) throw new Refused(used ? WRONG_CODE : WRONG_PASSWORD);
    setCookie(reply, text, LASTS_MS.session);
    return { caller, hasStaff: true };
  }

  // Staff could not sign in while SQL is away, so the key is what to ask for then.
  const readHasStaff = async () =>
    (await queries.listMembers().catch(onOutage([]))).some(({ passwordHash }) => passwordHash);
  const hasStaff = freshFor(FRESH_FOR_MS, clock, readHasStaff, () => callers.changes);

  api.get(PATH, { schema: about('Say who is signed in.') }, async ({ raw }) => {
    const caller = await callers.identify(raw, { adminKey }, true);
    return { caller, hasStaff: caller?.via === 'staff' || (await hasStaff()) };
  });

  api.post(
    PATH,
    {
      schema: { ...about('Sign in.'), body: Strict({ email: Email, password: Line(200), code: Type.Optional(Code) }) },
    },
    async ({ raw, body }, reply) => {
      requireConsole(raw);
      const id = memberIdOf(bareEmail(body.email));
      orThrow(await countGuess(raw, id));
      // An older member's id comes from the address exactly as it was typed.
      const member = (await queries.readMember(id)) ?? (await queries.readMember(memberIdOf(body.email)));
      if (!(await isPassword(body.password, member?.passwordHash)) || !member) throw new Refused(WRONG_PASSWORD);
      return signIn(reply, member, body.code);
    },
  );

  api.delete(PATH, { schema: about('Sign out.') }, async ({ raw }, reply) => {
    requireConsole(raw);
    await queries.deleteCredential(hashOfCredential(sessionOf(raw)));
    callers.checkAllAgain();
    setCookie(reply, '', 0);
    return { caller: null, hasStaff: await hasStaff() };
  });

  api.post(
    '/admin/invitations',
    {
      schema: {
        ...about('Accept an invitation by choosing a password, and sign in.'),
        body: Strict({ invitation: Line(100), password: NewPassword }),
      },
    },
    async ({ raw, body }, reply) => {
      requireConsole(raw);
      const hash = hashOfCredential(body.invitation);
      orThrow(await countGuess(raw, hash));
      const member = await queries.readInvited(hash, clock.now());
      if (!member) throw new Refused(NO_INVITATION);
      const passwordHash = await hashPassword(body.password);
      if (!(await queries.acceptInvitation(member.id, hash, passwordHash))) throw new Refused(NO_INVITATION);
      callers.checkAllAgain();
      return signIn(reply, { ...member, passwordHash });
    },
  );
}

/** Otherwise another site could sign a visitor in to an account of its choosing. */
function requireConsole({ headers }: IncomingMessage): void {
  if (!headers[CONSOLE_HEADER]) throw new Refused(refuse('forbidden', 'Only the console signs in and out.'));
}

/** TLS ends at a proxy, so only the browser's Origin header tells whether the console is on HTTPS. */
function setCookie(reply: FastifyReply, value: string, lastsMs: number): void {
  const secure = reply.request.headers.origin?.startsWith('https:');
  const rules = { path: '/', httpOnly: true, sameSite: 'strict', secure, maxAge: lastsMs / 1000 } as const;
  reply.header('set-cookie', stringifySetCookie({ name: SESSION_COOKIE, value, ...rules }));
}
