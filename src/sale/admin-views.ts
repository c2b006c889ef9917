import Type, { type Static } from 'typebox';

const Count = Type.Union([Type.Integer(), Type.Null()], { description: 'Null when there is no list.' });

export const ListView = Type.Object({ count: Count });
export type ListView = Static<typeof ListView>;

export const ListImport = Type.Object({ count: Type.Integer(), countBefore: Count });
export type ListImport = Static<typeof ListImport>;
