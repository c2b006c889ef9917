import type { Migration } from '../../platform/sql/migrate.ts';

export const shopSyncMigration: Migration = {
  tables: [{ name: 'shop_sync', columns: { id: 'tag', json: 'text' }, primaryKey: ['id'] }],
};
