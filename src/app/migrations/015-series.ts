import type { Migration } from '../../platform/sql/migrate.ts';

export const seriesMigration: Migration = {
  tables: [
    { name: 'series', columns: { id: 'tag', json: 'text', archivedUpTo: 'bigint' }, primaryKey: ['id'] },
    { name: 'series_slots', columns: { series: 'tag', slot: 'tag', json: 'text' }, primaryKey: ['series', 'slot'] },
    {
      name: 'day_claims',
      columns: {
        series: 'tag',
        buyerTag: 'tag',
        id: 'tag',
        day: 'tag',
        sale: 'tag',
        orderTag: 'tag',
        units: 'int',
        at: 'bigint',
      },
      primaryKey: ['series', 'buyerTag', 'id'],
    },
    { name: 'text_counts', columns: { day: 'tag', sent: 'int' }, primaryKey: ['day'] },
  ],
};
