import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Database from 'better-sqlite3';
import { Kysely, SqliteDialect, sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import { codeOf, messageOf, SetupError } from '../runtime/errors.ts';
import { addColumnStatement, quoted, type TableDefinition, tableLines } from './migrations/definition.ts';
import type { Store } from './store.ts';
import type { Tables } from './tables.ts';

const MAX_CACHED_SQL_CHARACTERS = 1_000_000;
/** A checkpoint rewrites each page of the id index once, however often it changed: rare ones are cheaper. */
export const CHECKPOINT_FROM_PAGES = 30_000;
const TYPES = { int: 'INTEGER', bigint: 'INTEGER', tag: 'TEXT', line: 'TEXT', text: 'TEXT' };

export const databaseFile = (dataDir: string) => join(dataDir, 'flashgate.db');

export function openSqlite(file: string): Store {
  let connection: ReturnType<typeof connect>;
  const db = new Kysely<Tables>({ dialect: new SqliteDialect({ database: async () => (connection = connect(file)) }) });
  const transaction: Store['dialect']['write'] = (work) => db.transaction().execute(work);
  return {
    db,
    consumers: [],
    dialect: {
      write: transaction,
      snapshot: transaction,
      // One connection writes, one transaction at a time: that is the lock.
      forUpdate: (query) => query,
      // `expectOneHugeSale` has told the planner already.
      ordersBy: (from) => from.selectFrom('orders'),
      // Row by row: a many-row INSERT copies every page that it touches into an undo journal.
      async insertRows(_trx, table, columns, rows) {
        const insert = connection.prepare(
          `INSERT INTO ${table} (${quoted(columns)}) VALUES (${columns.map(() => '?')})`,
        );
        for (const row of rows) insert.run(...row);
      },
      createTable: (table) =>
        transaction(async (trx) => {
          for (const statement of createTableStatements(table)) await sql.raw(statement).execute(trx);
        }),
      async addColumn(column) {
        const { rows } =
          await sql`SELECT 1 FROM pragma_table_info(${column.table}) WHERE name = ${column.name}`.execute(db);
        if (rows.length === 0) await sql.raw(addColumnStatement(column, TYPES)).execute(db);
      },
      isOutage: (error) =>
        /^SQLITE_(FULL|IOERR|BUSY|LOCKED|READONLY|CANTOPEN|NOMEM|NOTADB|CORRUPT)/.test(codeOf(error)),
    },
  };
}

function connect(file: string) {
  const database = new Database(file);
  // Each order rewrites one random page of the id index, so small pages mean fewer bytes to sync.
  database.pragma('page_size = 2048');
  database.pragma('journal_mode = WAL');
  // The default under WAL is NORMAL, which can lose a commit when the power fails.
  database.pragma('synchronous = FULL');
  // For when the checkpointer is held up behind a long read.
  database.pragma(`wal_autocheckpoint = ${2 * CHECKPOINT_FROM_PAGES}`);
  // A commit that has split a page walks the whole cache, which costs more than reading from the system's does.
  database.pragma('cache_size = -4096');

  const statements = new LRUCache<string, Database.Statement>({
    maxSize: MAX_CACHED_SQL_CHARACTERS,
    sizeCalculation: (_statement, text) => text.length,
    memoMethod: (text) => database.prepare(text),
  });
  return {
    // After a full disk SQLite has rolled back by itself; a second ROLLBACK would fail and hide the cause.
    prepare: (text: string) => statements.memo(text === 'rollback' && !database.inTransaction ? 'select 1' : text),
    close: () => database.close(),
  };
}

/** Gives how many pages of the log are not yet in the database. */
export async function checkpoint({ db }: Store, mode: string): Promise<number> {
  const query = sql.raw<{ log: number; checkpointed: number }>(`PRAGMA wal_checkpoint(${mode})`);
  const [pages] = (await query.execute(db)).rows;
  return pages ? pages.log - pages.checkpointed : 0;
}

function createTableStatements(table: TableDefinition): string[] {
  const index = (kind: string, indexes: Record<string, string[]> = {}) =>
    Object.entries(indexes).map(
      ([name, columns]) => `CREATE ${kind} IF NOT EXISTS ${table.name}_${name} ON ${table.name} (${quoted(columns)})`,
    );
  return [
    `CREATE TABLE IF NOT EXISTS ${table.name} (${tableLines(table, TYPES).join(', ')}) STRICT, WITHOUT ROWID`,
    ...index('UNIQUE INDEX', table.unique),
    ...index('INDEX', table.indexes),
    ...(table.primaryKey[0] === 'saleKey' && table.unique ? expectOneHugeSale(table) : []),
  ];
}

/** Left alone, the planner takes a sale for ten rows and scans them all to find a buyer: 110 µs an order, and growing. */
function expectOneHugeSale({ name, primaryKey, unique, indexes }: TableDefinition): string[] {
  const keys = Object.entries({ ...unique, ...indexes }).map(
    ([index, columns]) => [`${name}_${index}`, columns] as const,
  );
  const rows = [[name, primaryKey] as const, ...keys].map(
    ([index, columns]) => `('${name}', '${index}', '1000000 1000000${' 1'.repeat(columns.length - 1)}')`,
  );
  return [
    'ANALYZE sqlite_schema',
    `DELETE FROM sqlite_stat1 WHERE tbl = '${name}'`,
    `INSERT INTO sqlite_stat1 VALUES ${rows.join(', ')}`,
    'ANALYZE sqlite_schema',
  ];
}

/** Keeps a second server out of the data folder. The system frees the lock however the process ends. */
export function lockDataFolder(dataDir: string): () => void {
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    const lock = new Database(join(dataDir, 'lock'), { timeout: 500 });
    lock.pragma('journal_mode = MEMORY');
    lock.exec('BEGIN EXCLUSIVE');
    return () => lock.close();
  } catch (error) {
    throw new SetupError(
      codeOf(error) === 'SQLITE_BUSY'
        ? `Another Flashgate is using the data folder ${dataDir}. Stop it, or set FLASHGATE_DATA_DIR to another folder.`
        : `The data folder ${dataDir} (FLASHGATE_DATA_DIR) cannot be used: ${messageOf(error).split('\n')[0]}`,
    );
  }
}

/** Copies one moment of the database, while a server may be writing to it. */
export function backUp(file: string, target: string): void {
  mkdirSync(dirname(target), { recursive: true });
  const database = new Database(file, { fileMustExist: true });
  try {
    database.prepare('VACUUM INTO ?').run(target);
  } finally {
    database.close();
  }
}
