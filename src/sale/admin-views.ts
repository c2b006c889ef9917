import Type, { type Static } from 'typebox';
import { Choice } from './schema.ts';

const Count = Type.Union([Type.Integer(), Type.Null()], { description: 'Null when there is no list.' });

export const ListView = Type.Object({ count: Count });
export type ListView = Static<typeof ListView>;

export const ListImport = Type.Object({ count: Type.Integer(), countBefore: Count });
export type ListImport = Static<typeof ListImport>;

export const DELIVERY_STATES = ['failed', 'retrying', 'pending', 'delivered'] as const;

export const Delivery = Type.Object({
  id: Type.String({ description: 'The webhook-id.' }),
  type: Type.String(),
  order: Type.String(),
  state: Choice(DELIVERY_STATES),
  attempts: Type.Integer(),
  result: Type.String(),
  at: Type.String({ description: 'The next attempt or, once there will be none, the last.' }),
});
export type Delivery = Static<typeof Delivery>;
