import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Database from 'better-sqlite3';
import { Kysely, SqliteDialect } from 'kysely';
import { LRUCache } from 'lru-cache';
import { codeOf, messageOf, SetupError } from '../runtime/errors.ts';
import { quoted, type TableDefinition, tableLines } from './migrations/definition.ts';
import type { Store } from './store.ts';
import type { Consumer, Tables } from './tables.ts';

const MAX_CACHED_SQL_CHARACTERS = 1_000_000;
const TYPES = { int: 'INTEGER', bigint: 'INTEGER', tag: 'TEXT', line: 'TEXT', text: 'TEXT' };

export const databaseFile = (dataDir: string) => join(dataDir, 'flashgate.db');

export function openSqlite(file: string, consumers: Consumer[]): Store {
  const db = new Kysely<Tables>({ dialect: new SqliteDialect({ database: async () => connect(file) }) });
  const transaction: Store['dialect']['write'] = (work) => db.transaction().execute(work);
  return {
    db,
    consumers,
    dialect: {
      write: transaction,
      snapshot: transaction,
      // One connection writes, one transaction at a time: that is the lock.
      forUpdate: (query) => query,
      createTable,
      whileMigrating: transaction,
      isOutage: (error) =>
        /^SQLITE_(FULL|IOERR|BUSY|LOCKED|READONLY|CANTOPEN|NOMEM|NOTADB|CORRUPT)/.test(codeOf(error)),
    },
  };
}

function connect(file: string) {
  const database = new Database(file);
  database.pragma('journal_mode = WAL');
  // The default under WAL is NORMAL, which can lose a commit when the power fails.
  database.pragma('synchronous = FULL');
  // A checkpoint rewrites each page of the id index once, however often it changed: rare ones are cheaper.
  database.pragma('wal_autocheckpoint = 20000');
  database.pragma('cache_size = -49152');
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

function createTable(table: TableDefinition): string[] {
  const index = (kind: string, indexes: Record<string, string[]> = {}) =>
    Object.entries(indexes).map(
      ([name, columns]) => `CREATE ${kind} IF NOT EXISTS ${table.name}_${name} ON ${table.name} (${quoted(columns)})`,
    );
  return [
    `CREATE TABLE IF NOT EXISTS ${table.name} (${tableLines(table, TYPES).join(', ')}) STRICT, WITHOUT ROWID`,
    ...index('UNIQUE INDEX', table.unique),
    ...index('INDEX', table.indexes),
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
