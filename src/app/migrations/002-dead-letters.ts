import type { TableDefinition } from '../../platform/sql/schema.ts';

export const deadLetterTables: TableDefinition[] = [
  {
    name: 'dead_letters',
    columns: { id: 'tag', at: 'bigint', letter: 'text' },
    primaryKey: ['id'],
    indexes: { by_time: ['at'] },
  },
];
