import type { TableDefinition } from './definition.ts';

export const deadLetterTables: TableDefinition[] = [
  {
    name: 'dead_letters',
    columns: { id: 'tag', at: 'bigint', letter: 'text' },
    primaryKey: ['id'],
    indexes: { by_time: ['at'] },
  },
];
