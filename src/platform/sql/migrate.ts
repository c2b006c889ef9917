// Kysely's own migrator is not used. On MySQL it records a migration apart from that migration's writes, so a crash
// would move data twice, and its lock belongs to a connection, which a sharding proxy or a pooler does not keep.

import { type Compilable, type RawBuilder, sql } from 'kysely';
import { SetupError } from '../errors.ts';
import type { ColumnType, TableDefinition } from './schema.ts';
import { type Db, type Dialect, insertUnlessTaken, outwaitLocks, type Store, type Trx } from './store.ts';

type SchemaChange = (db: Db, typeOf: (type: ColumnType) => RawBuilder<unknown>) => Compilable;

/** One step of the stored format. Its parts run in this order. */
export interface Migration {
  tables?: TableDefinition[];
  /** Each gives one statement, such as an ALTER TABLE. One that finds its change already made is passed over. */
  schemaChanges?: SchemaChange[];
  /** Runs exactly once, in the transaction that records the new version. */
  moveData?(trx: Trx): Promise<void>;
}

/** A column that does not allow NULL must be a number, and begins at zero. */
export function addColumn(table: string, name: string, type: `${ColumnType}?` | 'int' | 'bigint'): SchemaChange {
  return (db, typeOf) =>
    db.schema
      .alterTable(table)
      .addColumn(name, typeOf(type.replace('?', '') as ColumnType), (column) =>
        type.endsWith('?') ? column : column.notNull().defaultTo(0),
      );
}

const VERSIONS: TableDefinition = { name: 'migrations', columns: { version: 'int' }, primaryKey: ['version'] };
/** Each wait for a lock takes five seconds, so a node waits up to ten minutes for another node's migration. */
const MAX_LOCK_WAITS = 120;

/** Brings the database to the last format. Several nodes may run this at once, and any of them may be killed. */
export function migrate(store: Store, migrations: Migration[]): Promise<void> {
  return outwaitLocks(store.dialect, MAX_LOCK_WAITS, async () => {
    await store.dialect.createTable(VERSIONS);
    while (await applyNext(store, migrations));
  });
}

/** Returns false if no migration was left to apply. */
async function applyNext({ dialect }: Store, migrations: Migration[]): Promise<boolean> {
  const stored = await readVersion(dialect, migrations);
  const migration = migrations[stored];
  if (!migration) return false;

  for (const table of migration.tables ?? []) await dialect.createTable(table);
  for (const change of migration.schemaChanges ?? []) {
    await dialect
      .changeSchema((db) => change(db, (type) => sql.raw(dialect.columnTypes[type])))
      .catch((error) => (dialect.faultOf(error) === 'already_done' ? undefined : Promise.reject(error)));
  }
  await dialect.write(async (trx) => {
    // A node that comes second waits here until the first has committed, and then finds the version taken.
    const isFirst = await insertUnlessTaken(dialect, trx.insertInto('migrations').values({ version: stored + 1 }));
    if (isFirst) await migration.moveData?.(trx);
  });
  return true;
}

export async function checkFormat({ dialect }: Store, migrations: Migration[]): Promise<void> {
  if ((await readVersion(dialect, migrations)) < migrations.length) {
    throw new SetupError('The database is in an older format. Run `flashgate migrate` first.');
  }
}

async function readVersion(dialect: Dialect, migrations: Migration[]): Promise<number> {
  const rows = await dialect.snapshot((trx) => trx.selectFrom('migrations').select('version').execute());
  const version = Math.max(0, ...rows.map((row) => row.version));
  if (version <= migrations.length) return version;
  throw new SetupError(
    `The database was written by a newer Flashgate (format ${version}; this one reads up to ${migrations.length}). Upgrade Flashgate.`,
  );
}
