import { addColumn, type Migration } from '../../platform/sql/migrate.ts';

export const parcelsMigration: Migration = {
  tables: [{ name: 'pictures', columns: { name: 'tag', base64: 'text' }, primaryKey: ['name'] }],
  schemaChanges: [
    addColumn('orders', 'country', 'tag?'),
    addColumn('orders', 'shipment', 'text?'),
    addColumn('entries', 'country', 'tag?'),
    addColumn('staff', 'secondFactor', 'text?'),
  ],
};
