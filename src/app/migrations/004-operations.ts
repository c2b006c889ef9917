import type { TableDefinition } from '../../platform/sql/schema.ts';

export const operationTables: TableDefinition[] = [
  {
    name: 'deliveries',
    columns: {
      id: 'tag',
      state: 'tag',
      dueAt: 'bigint',
      attempts: 'int',
      firstAt: 'bigint',
      result: 'line',
      body: 'text',
    },
    primaryKey: ['id'],
    indexes: { by_due: ['state', 'dueAt'] },
  },
  {
    name: 'actions',
    columns: { at: 'bigint', id: 'tag', operator: 'line', address: 'line', action: 'text' },
    primaryKey: ['at', 'id'],
  },
];
