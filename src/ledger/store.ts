import type { Kysely, SelectQueryBuilder, Transaction } from 'kysely';
import { codeOf } from '../runtime/errors.ts';
import type { NewColumn, TableDefinition } from './migrations/definition.ts';
import type { Consumer, Tables } from './tables.ts';

export type Db = Kysely<Tables>;
export type Trx = Transaction<Tables>;

/** Everything that differs between SQL engines. */
export interface Dialect {
  /** Runs `work` in a transaction that may write, again if the engine chose it as a deadlock's victim. */
  write<Result>(work: (trx: Trx) => Promise<Result>): Promise<Result>;
  /** Runs `work` on one unchanging view of the data, locking nothing. */
  snapshot<Result>(work: (trx: Trx) => Promise<Result>): Promise<Result>;
  forUpdate<Table extends keyof Tables, Row>(
    query: SelectQueryBuilder<Tables, Table, Row>,
  ): SelectQueryBuilder<Tables, Table, Row>;
  /** Planners take a young sale for a small one, and would read all its orders to find each batch's buyers. */
  ordersBy(db: Db, index: 'by_id' | 'by_expiry'): SelectQueryBuilder<Tables, 'orders', object>;
  /** Goes round the query builder, which would cost more than the engine does. */
  insertRows(trx: Trx, table: keyof Tables, columns: string[], rows: unknown[][]): Promise<unknown>;
  /** Both are harmless to repeat, because MySQL cannot roll a change of schema back. */
  createTable(table: TableDefinition): Promise<void>;
  addColumn(column: NewColumn): Promise<void>;
  /** True when the engine is at fault, false when the statement is. */
  isOutage(error: unknown): boolean;
}

export interface Store {
  db: Db;
  dialect: Dialect;
  consumers: Consumer[];
}

/** Most polls find nothing, and asking first saves them a transaction. */
export async function isEmpty<Table extends keyof Tables, Row>(
  query: SelectQueryBuilder<Tables, Table, Row>,
): Promise<boolean> {
  return (await query.limit(1).execute()).length === 0;
}

/** False if a row with that key is there already. */
export async function insertUnlessTaken(insert: { execute(): Promise<unknown> }): Promise<boolean> {
  try {
    await insert.execute();
    return true;
  } catch (error) {
    if (['SQLITE_CONSTRAINT_PRIMARYKEY', 'ER_DUP_ENTRY'].includes(codeOf(error))) return false;
    throw error;
  }
}
