import { randomUUID } from 'node:crypto';
import type { Migration } from '../../platform/sql/migrate.ts';
import { addColumn } from '../../platform/sql/migrate.ts';

const ROWS_PER_PAGE = 500;

export const deploymentMigration: Migration = {
  tables: [
    { name: 'deployment', columns: { id: 'int', json: 'text' }, primaryKey: ['id'] },
    { name: 'draw_keys', columns: { saleKey: 'bigint', drawKey: 'tag' }, primaryKey: ['saleKey'] },
  ],
  schemaChanges: [addColumn('deliveries', 'saleKey', 'bigint'), addColumn('outbox', 'events', 'int')],
  async moveData(trx) {
    const json = JSON.stringify({ timeline: randomUUID(), beat: 0, progress: 0, receivers: [], nodes: {} });
    // A row may be left over if a dump in format 4 was restored over a later database.
    await trx.deleteFrom('deployment').execute();
    await trx.insertInto('deployment').values({ id: 1, json }).execute();

    // Each outbox row learns how many events it holds, so that a backlog can be counted without reading it.
    const queues = await trx.selectFrom('outbox').select(['consumer', 'saleKey']).distinct().execute();
    for (const { consumer, saleKey } of queues) {
      const queue = trx.selectFrom('outbox').where('consumer', '=', consumer).where('saleKey', '=', saleKey);
      const update = trx.updateTable('outbox').where('consumer', '=', consumer).where('saleKey', '=', saleKey);
      for (let after: number | undefined = 0; after !== undefined; ) {
        const page = queue.select(['revision', 'changes']).orderBy('revision').limit(ROWS_PER_PAGE);
        const rows: { revision: number; changes: string }[] = await page.where('revision', '>', after).execute();
        for (const { revision, changes } of rows) {
          const events = (JSON.parse(changes) as [number, boolean][]).filter(([, isEvent]) => isEvent).length;
          await update.set({ events }).where('revision', '=', revision).execute();
        }
        after = rows.at(-1)?.revision;
      }
    }
  },
};
