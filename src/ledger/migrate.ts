import { sql } from 'kysely';
import { SetupError } from '../runtime/errors.ts';
import { ledgerTables } from './migrations/001-ledger.ts';
import { deadLetterTables } from './migrations/002-dead-letters.ts';
import { admissionTables } from './migrations/003-admission.ts';
import { operationTables } from './migrations/004-operations.ts';
import type { TableDefinition } from './migrations/definition.ts';
import { type Db, insertUnlessTaken, type Store } from './store.ts';

/** Migration n is at index n - 1. A released migration never changes. */
const MIGRATIONS: TableDefinition[][] = [ledgerTables, deadLetterTables, admissionTables, operationTables];

export const FORMAT_VERSION = MIGRATIONS.length;

const VERSIONS: TableDefinition = { name: 'migrations', columns: { version: 'int' }, primaryKey: ['version'] };

export async function migrate({ dialect }: Store): Promise<void> {
  await dialect.whileMigrating(async (db) => {
    const create = async (table: TableDefinition) => {
      for (const statement of dialect.createTable(table)) await sql.raw(statement).execute(db);
    };
    await create(VERSIONS);
    for (let version = (await storedVersion(db)) + 1; version <= FORMAT_VERSION; version++) {
      for (const table of MIGRATIONS[version - 1] ?? []) await create(table);
      await insertUnlessTaken(db.insertInto('migrations').values({ version }));
    }
  });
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
