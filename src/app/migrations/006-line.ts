import type { Migration } from '../../platform/sql/migrate.ts';
import { addColumn } from '../../platform/sql/migrate.ts';

export const lineMigration: Migration = {
  tables: [
    {
      name: 'entries',
      columns: {
        saleKey: 'bigint',
        entry: 'int',
        entrant: 'tag',
        buyer: 'line?',
        latePlace: 'int?',
        choice: 'text',
        state: 'tag',
        turn: 'text?',
        turnsGivenBack: 'int',
        revision: 'bigint',
      },
      primaryKey: ['saleKey', 'entry'],
      unique: { by_entrant: ['saleKey', 'entrant'] },
      indexes: { by_revision: ['saleKey', 'revision'] },
    },
    {
      name: 'codes',
      columns: { saleKey: 'bigint', codeTag: 'tag', uses: 'int', used: 'int' },
      primaryKey: ['saleKey', 'codeTag'],
    },
    {
      name: 'code_uses',
      columns: { saleKey: 'bigint', buyerTag: 'tag', codeTag: 'tag' },
      primaryKey: ['saleKey', 'buyerTag'],
    },
  ],
  schemaChanges: [
    addColumn('orders', 'moreLines', 'text?'),
    addColumn('sales', 'claims', 'text?'),
    addColumn('sales', 'line', 'text?'),
    addColumn('sales', 'lineRevision', 'bigint'),
  ],
  // Copying a room needs Redis and a secret, so it is only marked here. line/old-rooms.ts copies it before a node serves.
  async moveData(trx) {
    for (const { saleKey, terms } of await trx.selectFrom('sales').select(['saleKey', 'terms']).execute()) {
      if (JSON.parse(terms).entry !== 'room') continue;
      await trx.updateTable('sales').set({ lineRevision: -1 }).where('saleKey', '=', saleKey).execute();
    }
  },
};
