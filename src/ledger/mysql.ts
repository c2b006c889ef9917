import { CompiledQuery, Kysely, MysqlAdapter, MysqlIntrospector, MysqlQueryCompiler, sql } from 'kysely';
import { codeOf, Outage } from '../runtime/errors.ts';
import { addColumnStatement, quoted, type TableDefinition, tableLines } from './migrations/definition.ts';
import type { PoolDriver } from './mysql-driver.ts';
import type { Dialect, Store } from './store.ts';
import type { Tables } from './tables.ts';

const MAX_DEADLOCK_RETRIES = 3;
const TYPES = {
  int: 'INT',
  bigint: 'BIGINT',
  tag: 'VARCHAR(64) CHARACTER SET ascii COLLATE ascii_bin',
  line: 'VARCHAR(255)',
  text: 'LONGTEXT',
};

export function openMysql(driver: PoolDriver): Store {
  const db = new Kysely<Tables>({
    dialect: {
      createDriver: () => driver,
      createAdapter: () => new MysqlAdapter(),
      createQueryCompiler: () => new MysqlQueryCompiler(),
      createIntrospector: (kysely) => new MysqlIntrospector(kysely),
    },
  });
  const dialect: Dialect = {
    async write(work) {
      for (let retries = 0; ; retries++) {
        try {
          return await db.transaction().execute(work);
        } catch (error) {
          if (codeOf(error) !== 'ER_LOCK_DEADLOCK' || retries === MAX_DEADLOCK_RETRIES) throw error;
        }
      }
    },
    snapshot: (work) => db.transaction().setIsolationLevel('repeatable read').execute(work),
    forUpdate: (query) => query.forUpdate(),
    ordersBy: (from, index) => from.selectFrom(sql.raw(`orders FORCE INDEX (${index})`) as unknown as 'orders'),
    insertRows: (trx, table, columns, rows) =>
      trx.executeQuery(CompiledQuery.raw(`INSERT INTO ${table} (${quoted(columns)}) VALUES ?`, [rows])),
    async createTable(table) {
      await sql.raw(createTableStatement(table)).execute(db);
    },
    async addColumn(column) {
      await sql
        .raw(addColumnStatement(column, TYPES))
        .execute(db)
        .catch((error) => {
          if (codeOf(error) !== 'ER_DUP_FIELDNAME') throw error;
        });
    },
    isOutage: (error) => error instanceof Outage,
  };
  return { db, dialect, consumers: [] };
}

function createTableStatement(table: TableDefinition): string {
  const keys = (kind: string, indexes: Record<string, string[]> = {}) =>
    Object.entries(indexes).map(([name, columns]) => `${kind} ${name} (${quoted(columns)})`);
  const lines = [...tableLines(table, TYPES), ...keys('UNIQUE KEY', table.unique), ...keys('KEY', table.indexes)];
  return `CREATE TABLE IF NOT EXISTS ${table.name} (${lines.join(', ')}) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4`;
}
