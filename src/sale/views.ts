import Type, { type Static } from 'typebox';
import { Choice, Time } from './schema.ts';

export const StatusView = Type.Object({
  state: Choice(['upcoming', 'open', 'paused', 'closed']),
  items: Type.Array(Type.Object({ sku: Type.String(), state: Choice(['available', 'all_held', 'sold_out']) })),
  pollAfterSeconds: Type.Number(),
});
export type StatusView = Static<typeof StatusView>;

export const PassView = Type.Object({ pass: Type.String(), expiresAt: Time });
export type PassView = Static<typeof PassView>;

export const AuditView = Type.Object({
  balanced: Type.Boolean(),
  items: Type.Array(
    Type.Object({
      sku: Type.String(),
      stock: Type.Integer(),
      available: Type.Integer(),
      held: Type.Integer(),
      sold: Type.Integer(),
      queued: Type.Integer(),
    }),
  ),
  problems: Type.Array(Type.String(), { description: 'What disagrees, when it is not balanced.' }),
});
export type AuditView = Static<typeof AuditView>;

export const DeadLetter = Type.Object({
  at: Time,
  sale: Type.String(),
  order: Type.Optional(Type.String({ description: 'The rejected order that its buyer was given.' })),
  buyer: Type.Optional(Type.String()),
  cause: Type.String(),
  text: Type.String({ description: 'The purchase as the queue held it.' }),
});
export type DeadLetter = Static<typeof DeadLetter>;
