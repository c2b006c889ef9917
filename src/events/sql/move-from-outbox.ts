import { sql } from 'kysely';
import type { Store, Tables } from '../../platform/sql/store.ts';
import type { Consumer, OutboxKey } from '../../sales/sql/outbox.ts';
import { finishOutbox } from '../../sales/sql/outbox.ts';

/** These are two commits, because behind a sharding proxy the tables are in different databases. A repeat adds nothing. */
export async function moveFromOutbox<Table extends keyof Tables>(
  store: Store,
  consumer: Consumer,
  keys: OutboxKey[],
  table: Table,
  rows: (Tables[Table] & { id: string })[],
): Promise<void> {
  if (rows.length > 0) {
    await store.dialect.write(async (trx) => {
      const ids = sql.join(rows.map(({ id }) => id));
      const known = await sql<{ id: string }>`select id from ${sql.table(table)} where id in (${ids})`.execute(trx);
      const knownIds = new Set(known.rows.map(({ id }) => id));
      const fresh = rows.filter(({ id }) => !knownIds.has(id));
      if (fresh.length > 0) await store.dialect.insertRows(trx, table, fresh);
    });
  }
  await finishOutbox(store, consumer, keys);
}
