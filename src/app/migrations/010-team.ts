import { addColumn, type Migration } from '../../platform/sql/migrate.ts';

export const teamMigration: Migration = {
  tables: [
    {
      name: 'staff',
      columns: { id: 'tag', email: 'line', name: 'line', role: 'tag', passwordHash: 'line' },
      primaryKey: ['id'],
    },
    {
      name: 'credentials',
      columns: { hash: 'tag', kind: 'tag', holder: 'tag', name: 'line?', role: 'tag?', createdAt: 'bigint' },
      primaryKey: ['hash'],
    },
    { name: 'refusal_counts', columns: { saleKey: 'bigint', counts: 'text' }, primaryKey: ['saleKey'] },
  ],
  schemaChanges: [addColumn('sales', 'erasedUpTo', 'bigint?')],
};
