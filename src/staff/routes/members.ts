import { Type } from 'typebox';
import { invalid, orThrow } from '../../contract/refusals.ts';
import { STAFF_ROLES } from '../../contract/roles.ts';
import { Choice, Shaped, Strict, Typed } from '../../contract/schema.ts';
import { Invitation, MemberView } from '../../contract/staff.ts';
import { bareEmail, tidyText } from '../../contract/typed-text.ts';
import type { Api } from '../../platform/http/api.ts';
import type { SettingsFeature } from '../../settings/feature.ts';
import { noteChanges } from '../action-log.ts';
import { callerOf } from '../behind-roles.ts';
import { memberIdOf, newCredential } from '../credentials.ts';
import type { Member } from '../tables.ts';
import type { StaffRouteParts } from './keys.ts';

const params = Type.Object({ id: Shaped('^[0-9a-f]{24}$', "a member's id") });

const StaffRules = Strict({ requiresSecondFactor: Type.Boolean() });

const EMAIL = /^[^\s@\p{C}]{1,64}@[^\s@\p{C}]{1,135}$/u;

export const Email = Typed(300, 'An e-mail address.');

export function memberRoutes(
  api: Api,
  { queries, callers, clock, chance, settings }: StaffRouteParts & { settings: SettingsFeature },
): void {
  async function invite(id: string): Promise<{ member: Member; invitation: Invitation }> {
    const { text, row } = newCredential('invitation', id, { clock, chance });
    const member = orThrow(await queries.invite(row));
    callers.checkAllAgain();
    // The secret is in the fragment, which no server or proxy logs.
    return { member, invitation: { id, path: `/admin#/invitation/${text}` } };
  }

  api.get(
    '/v1/admin/staff',
    {
      schema: {
        'x-role': 'owner',
        summary: 'The staff.',
        response: { 200: Type.Object({ staff: Type.Array(MemberView), ...StaffRules.properties }) },
      },
    },
    async () => ({
      staff: (await queries.listMembers()).map(viewMember),
      requiresSecondFactor: (await settings.get()).requiresSecondFactor ?? false,
    }),
  );

  api.put(
    '/v1/admin/staff-rules',
    {
      schema: {
        'x-role': 'owner',
        summary: 'Require a second factor of all staff, or stop.',
        body: StaffRules,
        response: { 200: StaffRules },
      },
    },
    async (request) => {
      await settings.save(request.body);
      callers.checkAllAgain();
      noteChanges(request, [`requiresSecondFactor: ${request.body.requiresSecondFactor}`]);
      return request.body;
    },
  );

  api.post(
    '/v1/admin/staff',
    {
      schema: {
        'x-role': 'owner',
        summary: 'Invite someone.',
        body: Strict({ name: Typed(60), email: Email, role: Choice(STAFF_ROLES) }),
        response: { 201: Invitation },
      },
    },
    async (request, reply) => {
      const [name, email, role] = [tidyText(request.body.name), bareEmail(request.body.email), request.body.role];
      if (!name) throw invalid('name is required.');
      if (!EMAIL.test(email)) throw invalid('email must be an e-mail address.');
      const id = memberIdOf(email);
      orThrow(await queries.addMember({ id, email, name, role, passwordHash: '', secondFactor: null }));
      noteChanges(request, [`${name}: ${role}`]);
      return reply.code(201).send((await invite(id)).invitation);
    },
  );

  api.post(
    '/v1/admin/staff/:id/invitations',
    {
      schema: {
        'x-role': 'owner',
        summary: 'Invite a member again, which ends their password, their second factor and their sessions.',
        params,
        response: { 201: Invitation },
      },
    },
    async (request, reply) => {
      const { member, invitation } = await invite(request.params.id);
      noteChanges(request, [member.name]);
      return reply.code(201).send(invitation);
    },
  );

  api.patch(
    '/v1/admin/staff/:id',
    {
      schema: {
        'x-role': 'owner',
        summary: "Change a member's role.",
        params,
        body: Strict({ role: Choice(STAFF_ROLES) }),
        response: { 200: MemberView },
      },
    },
    async (request) => {
      const { role } = request.body;
      const before = orThrow(await queries.setRole(request.params.id, role));
      callers.checkAllAgain();
      noteChanges(request, [`${before.name}: ${before.role} → ${role}`]);
      return viewMember({ ...before, role });
    },
  );

  api.delete(
    '/v1/admin/staff/:id',
    { schema: { 'x-role': 'owner', summary: 'Remove a member.', params, response: { 200: MemberView } } },
    async (request) => {
      const member = orThrow(await queries.removeMember(request.params.id, callerOf(request).via === 'admin_key'));
      callers.checkAllAgain();
      noteChanges(request, [`${member.name}: ${member.role} → -`]);
      return viewMember(member);
    },
  );
}

function viewMember({ id, name, email, role, passwordHash, secondFactor }: Member): MemberView {
  return { id, name, email, role, hasJoined: passwordHash !== '', hasSecondFactor: secondFactor !== null };
}
