import Database from 'better-sqlite3';
import { Kysely, type SelectQueryBuilder, SqliteDialect, sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import { codeOf, messageOf } from '../../errors.ts';
import { quoted, type TableDefinition, tableLines } from '../schema.ts';
import type { Fault, Store, Tables } from '../store.ts';

const MAX_CACHED_SQL_CHARACTERS = 1_000_000;
/** A checkpoint rewrites each page of the id index once, however often it changed: rare ones are cheaper. */
export const CHECKPOINT_FROM_PAGES = 30_000;
const TYPES = { int: 'INTEGER', bigint: 'INTEGER', tag: 'TEXT', line: 'TEXT', text: 'TEXT' };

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
      selectByIndex: (from, table, _index, [column, value]) =>
        (from.selectFrom(table) as never as SelectQueryBuilder<Tables, never, object>).where(
          sql.ref(column),
          '=',
          value,
        ) as never,
      // Row by row: a many-row INSERT copies every page that it touches into an undo journal.
      async insertRows(_trx, table, rows) {
        const columns = Object.keys(rows[0] ?? {});
        const insert = connection.prepare(
          `INSERT INTO ${table} (${quoted(columns)}) VALUES (${columns.map(() => '?')})`,
        );
        for (const row of rows) insert.run(...Object.values(row));
      },
      createTable: (table) =>
        transaction(async (trx) => {
          for (const statement of createTableStatements(table)) await sql.raw(statement).execute(trx);
        }),
      columnTypes: TYPES,
      changeSchema: (statement) => db.executeQuery(statement(db)),
      faultOf,
    },
  };
}

function faultOf(error: unknown): Fault | undefined {
  const code = codeOf(error);
  if (code === 'SQLITE_CONSTRAINT_PRIMARYKEY') return 'duplicate_key';
  if (/^SQLITE_(FULL|IOERR|BUSY|LOCKED|READONLY|CANTOPEN|NOMEM|NOTADB|CORRUPT)/.test(code)) return 'outage';
  // SQLite has one code for all of these, so only the message tells them apart.
  return /^(duplicate column name|no such column|no such index|index \S+ already exists)/.test(messageOf(error))
    ? 'already_done'
    : undefined;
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
    ...(table.unique ? expectManyRowsPerKey(table) : []),
  ];
}

/** Left alone, the planner takes a sale for ten rows and scans them all to find a buyer: 110 µs an order, and growing. */
function expectManyRowsPerKey({ name, primaryKey, unique, indexes }: TableDefinition): string[] {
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
