import { SetupError } from '../runtime/errors.ts';
import { ledgerTables } from './migrations/001-ledger.ts';
import { deadLetterTables } from './migrations/002-dead-letters.ts';
import { admissionTables } from './migrations/003-admission.ts';
import { operationTables } from './migrations/004-operations.ts';
import { deploymentMigration } from './migrations/005-deployment.ts';
import type { Migration, TableDefinition } from './migrations/definition.ts';
import { type Db, insertUnlessTaken, type Store } from './store.ts';

/** Migration n is at index n - 1. A released migration never changes. */
const MIGRATIONS: Migration[] = [
  { tables: ledgerTables },
  { tables: deadLetterTables },
  { tables: admissionTables },
  { tables: operationTables },
  deploymentMigration,
];

export const FORMAT_VERSION = MIGRATIONS.length;

const VERSIONS: TableDefinition = { name: 'migrations', columns: { version: 'int' }, primaryKey: ['version'] };

/** Safe on several nodes at once and after a crash: a change of schema can be repeated, and data moves only once. */
export async function migrate({ db, dialect }: Store): Promise<void> {
  await dialect.createTable(VERSIONS);
  const stored = await storedVersion(db);
  for (const [index, { tables = [], columns = [], moveData }] of MIGRATIONS.entries()) {
    const version = index + 1;
    if (version <= stored) continue;
    for (const table of tables) await dialect.createTable(table);
    for (const column of columns) await dialect.addColumn(column);
    await dialect.write(async (trx) => {
      // A node that comes second waits here until the first has committed, and then finds the version taken.
      if (await insertUnlessTaken(trx.insertInto('migrations').values({ version }))) await moveData?.(trx);
    });
  }
}

export async function checkFormat({ db }: Store): Promise<void> {
  if ((await storedVersion(db)) < FORMAT_VERSION) {
    throw new SetupError('The database is in an older format. Run `flashgate migrate` first.');
  }
}

async function storedVersion(db: Db): Promise<number> {
  const rows = await db.selectFrom('migrations').select('version').execute();
  const version = Math.max(0, ...rows.map((row) => row.version));
  if (version <= FORMAT_VERSION) return version;
  throw new SetupError(
    `The database was written by a newer Flashgate (format ${version}; this one reads up to ${FORMAT_VERSION}). Upgrade Flashgate.`,
  );
}
