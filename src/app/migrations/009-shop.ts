import type { Migration } from '../../platform/sql/migrate.ts';
import { addColumn } from '../../platform/sql/migrate.ts';

export const shopMigration: Migration = {
  schemaChanges: [
    addColumn('orders', 'refunds', 'text?'),
    addColumn('order_changes', 'revision', 'bigint'),
    (db) => db.schema.createIndex('order_changes_by_revision').on('order_changes').columns(['saleKey', 'revision']),
  ],
};
