import {
  CompiledQuery,
  type DatabaseConnection,
  type Driver,
  type QueryResult,
  type TransactionSettings,
} from 'kysely';
import { codeOf, invariant, messageOf, Outage } from '../errors.ts';
import type { Db, Dialect, Fault, Store } from './store.ts';

export const CONNECT_TIMEOUT_MS = 3000;
export const LOCK_TIMEOUT_SECONDS = 5;
/** The server then frees the locks of a node that has vanished without closing its connection. */
export const SILENT_CLIENT_TIMEOUT_SECONDS = 20;
export const IDLE_CONNECTION_MS = 10_000;
const MAX_WAITING_FOR_A_CONNECTION = 1000;
const MAX_DEADLOCK_RETRIES = 3;

export interface PoolLimits {
  connections: number;
  queryTimeoutMs: number;
}

export interface EngineConnection {
  query(sql: string, parameters: readonly unknown[]): Promise<QueryResult<unknown>>;
  /** The statements that begin a transaction. */
  begin(isSnapshot: boolean): string[];
  release(): void;
  destroy(): void;
}

export interface EnginePool {
  acquire(): Promise<EngineConnection>;
  end(): Promise<unknown>;
}

/** The adapter of one SQL server, for one address. */
export interface ServerEngine {
  createPool(limits: PoolLimits, isPlainText: boolean): EnginePool;
  /** Whether a failure to connect is one that switching TLS on or off may mend, and the URL allows that. */
  shouldSwitchTls(error: unknown, isPlainText: boolean): boolean;
  /** Whether the statement's data is at fault. Anything else, such as a missing table, is waited out as an outage. */
  isAboutTheData(error: unknown): boolean;
  createStore(driver: PoolDriver): Store;
}

/** Kysely's own drivers have no query time-out, and give a broken connection back to the pool. */
export class PoolDriver implements Driver {
  readonly #engine: ServerEngine;
  readonly #limits: PoolLimits;
  #pool: EnginePool;
  #isPlainText = false;
  /** Counts the connections in use and the callers waiting for one. */
  #busy = 0;

  constructor(engine: ServerEngine, limits: PoolLimits) {
    this.#engine = engine;
    this.#limits = limits;
    this.#pool = engine.createPool(limits, false);
  }

  async init(): Promise<void> {}

  async acquireConnection(): Promise<Connection> {
    if (this.#busy >= this.#limits.connections + MAX_WAITING_FOR_A_CONNECTION)
      throw new Outage('SQL: too many queries are waiting.');
    this.#busy++;
    try {
      return new Connection(await this.#acquire(), this.#engine);
    } catch (error) {
      this.#busy--;
      throw withoutData(error, Outage);
    }
  }

  async beginTransaction(connection: Connection, { isolationLevel }: TransactionSettings): Promise<void> {
    for (const statement of connection.raw.begin(isolationLevel !== undefined)) await connection.run(statement);
  }

  async commitTransaction(connection: Connection): Promise<void> {
    await connection.run('COMMIT');
  }

  async rollbackTransaction(connection: Connection): Promise<void> {
    // A connection that cannot roll back has been closed, which has the same effect.
    await connection.run('ROLLBACK').catch(() => {});
  }

  async releaseConnection(connection: Connection): Promise<void> {
    this.#busy--;
    connection.release();
  }

  async destroy(): Promise<void> {
    await this.#pool.end().catch(() => {});
  }

  /** Where TLS is only preferred, this follows a server that turns out to have none, or later comes to demand it. */
  async #acquire(): Promise<EngineConnection> {
    const pool = this.#pool;
    try {
      return await pool.acquire();
    } catch (error) {
      if (pool === this.#pool) {
        if (!this.#engine.shouldSwitchTls(error, this.#isPlainText)) throw error;
        this.#isPlainText = !this.#isPlainText;
        this.#pool = this.#engine.createPool(this.#limits, this.#isPlainText);
        pool.end().catch(() => {});
      }
      return this.#pool.acquire();
    }
  }
}

class Connection implements DatabaseConnection {
  readonly raw: EngineConnection;
  readonly #engine: ServerEngine;
  #outage: Error | undefined;

  constructor(raw: EngineConnection, engine: ServerEngine) {
    this.raw = raw;
    this.#engine = engine;
  }

  run(statement: string): Promise<unknown> {
    return this.executeQuery(CompiledQuery.raw(statement));
  }

  async executeQuery<Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
    if (this.#outage) throw this.#outage;
    try {
      return (await this.raw.query(sql, parameters)) as QueryResult<Row>;
    } catch (error) {
      if (this.#engine.isAboutTheData(error)) throw withoutData(error, Error);
      // Closing rolls the transaction back, and after a failover the next connection finds the new primary.
      this.raw.destroy();
      this.#outage = withoutData(error, Outage);
      throw this.#outage;
    }
  }

  release(): void {
    if (!this.#outage) this.raw.release();
  }

  streamQuery(): never {
    invariant(false, 'queries page by key and never stream');
  }
}

/** A client library's error carries the statement or the failing row, and errors are logged. */
function withoutData(error: unknown, Kind: new (message: string) => Error): Error {
  return Object.assign(new Kind(`SQL: ${messageOf(error)}`), { code: codeOf(error) });
}

/** The parts of a dialect that all SQL servers share. `faults` maps the engine's error codes. */
export function serverDialect(
  db: Db,
  faults: Record<string, Fault>,
): Pick<Dialect, 'write' | 'snapshot' | 'forUpdate' | 'faultOf'> {
  const faultOf = (error: unknown) => faults[codeOf(error)];
  return {
    async write(work) {
      for (let retries = 0; ; retries++) {
        try {
          return await db.transaction().execute(work);
        } catch (error) {
          if (faultOf(error) !== 'deadlock' || retries === MAX_DEADLOCK_RETRIES) throw error;
        }
      }
    },
    snapshot: (work) => db.transaction().setIsolationLevel('repeatable read').execute(work),
    forUpdate: (query) => query.forUpdate(),
    faultOf,
  };
}
