import type { TableDefinition } from '../../platform/sql/schema.ts';

export const admissionTables: TableDefinition[] = [
  { name: 'settings', columns: { id: 'int', json: 'text' }, primaryKey: ['id'] },
  {
    name: 'list_parts',
    columns: { upload: 'tag', part: 'int', edition: 'bigint', tags: 'text' },
    primaryKey: ['upload', 'part'],
  },
  {
    name: 'accounts',
    columns: { nameHash: 'tag', name: 'line', passwordHash: 'line', createdAt: 'bigint' },
    primaryKey: ['nameHash'],
  },
  { name: 'rooms', columns: { saleKey: 'bigint', progress: 'text' }, primaryKey: ['saleKey'] },
  { name: 'room_joins', columns: { saleKey: 'bigint', seq: 'bigint', joins: 'text' }, primaryKey: ['saleKey', 'seq'] },
];
