import type { Static } from 'typebox';
import { Type } from 'typebox';
import { ROLES, STAFF_ROLES } from './roles.ts';
import { Choice, Time } from './schema.ts';

export const Caller = Type.Object({
  name: Type.String({
    description: 'With the admin key, this is the Flashgate-Operator header, which nothing checks.',
  }),
  role: Choice(ROLES),
  via: Choice(['staff', 'key', 'admin_key']),
  secondFactor: Type.Optional(
    Choice(['on', 'off', 'missing'], 'For staff. While one that is required is missing, they can only set it up.'),
  ),
});
export type Caller = Static<typeof Caller>;

export const ConsoleSession = Type.Object({
  caller: Type.Union([Caller, Type.Null()]),
  hasStaff: Type.Boolean({ description: 'Until someone has an account, the console asks for the admin key.' }),
});
export type ConsoleSession = Static<typeof ConsoleSession>;

export const MemberView = Type.Object({
  id: Type.String(),
  name: Type.String(),
  email: Type.String(),
  role: Choice(STAFF_ROLES),
  hasJoined: Type.Boolean(),
  hasSecondFactor: Type.Boolean(),
});
export type MemberView = Static<typeof MemberView>;

export const Invitation = Type.Object({
  id: Type.String(),
  path: Type.String({ description: 'Whoever opens this sets the password. It is shown only here, and works once.' }),
});
export type Invitation = Static<typeof Invitation>;

export const KeyView = Type.Object({ id: Type.String(), name: Type.String(), role: Choice(ROLES), createdAt: Time });
export type KeyView = Static<typeof KeyView>;

export const ActionView = Type.Object({
  at: Time,
  operator: Caller.properties.name,
  via: Caller.properties.via,
  address: Type.String(),
  request: Type.String(),
  changes: Type.Array(Type.String()),
});
export type ActionView = Static<typeof ActionView>;
