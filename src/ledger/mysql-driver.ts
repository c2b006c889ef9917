import type { Socket } from 'node:net';
import {
  CompiledQuery,
  type DatabaseConnection,
  type Driver,
  type QueryResult,
  type TransactionSettings,
} from 'kysely';
import { createPool, type Pool, type PoolConnection, type ResultSetHeader } from 'mysql2/promise';
import { codeOf, invariant, messageOf, Outage } from '../runtime/errors.ts';
import { readAhead } from '../runtime/read-ahead.ts';
import type { MysqlAddress } from './mysql-url.ts';

interface PoolLimits {
  connections: number;
  queryTimeoutMs: number;
}

const SESSION = [
  // Under REPEATABLE READ, gap locks deadlock unrelated transactions.
  'SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED',
  "SET SESSION sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION'",
  // The second frees a sale's lock if the node that holds it vanishes without closing its connection.
  'SET SESSION innodb_lock_wait_timeout = 5',
  'SET SESSION wait_timeout = 20',
];
/** MariaDB says that access is denied where MySQL names the cause. */
const DEMANDS_TLS = ['ER_SECURE_TRANSPORT_REQUIRED', 'ER_ACCESS_DENIED_ERROR'];
const CHECK_FAILED = [3819, 4025];
const BAD_STRING = 1366;

/** Kysely's own driver has no query time-out, and gives a broken connection back to the pool. */
export class PoolDriver implements Driver {
  readonly #address: MysqlAddress;
  #pool: Pool;
  #isPlainText = false;
  readonly #limits: PoolLimits;
  readonly #prepared = new WeakSet<object>();
  readonly #raised = new WeakSet<object>();
  readonly #awaited = new Set<Socket>();
  /** Connections in use, and callers waiting for one. */
  busy = 0;

  constructor(address: MysqlAddress, limits: PoolLimits) {
    this.#address = address;
    this.#limits = limits;
    this.#pool = this.#createPool();
  }

  async init(): Promise<void> {}

  async acquireConnection(): Promise<Connection> {
    this.busy++;
    let raw: PoolConnection | undefined;
    try {
      raw = await this.#getConnection();
      const connection = new Connection(raw, this.#limits.queryTimeoutMs, this.#awaited);
      if (!this.#prepared.has(raw.connection)) for (const statement of SESSION) await connection.run(statement);
      this.#prepared.add(raw.connection);
      return connection;
    } catch (error) {
      this.busy--;
      raw?.destroy();
      throw asOutage(error);
    }
  }

  async beginTransaction(connection: Connection, { isolationLevel }: TransactionSettings): Promise<void> {
    // A server forgets the level after one transaction, and a proxy does not.
    const wasRaised = this.#raised.delete(connection.raw.connection);
    if (isolationLevel || wasRaised)
      await connection.run(`SET TRANSACTION ISOLATION LEVEL ${isolationLevel ?? 'READ COMMITTED'}`);
    if (isolationLevel) this.#raised.add(connection.raw.connection);
    await connection.run('BEGIN');
  }

  async commitTransaction(connection: Connection): Promise<void> {
    await connection.run('COMMIT');
  }

  async rollbackTransaction(connection: Connection): Promise<void> {
    await connection.run('ROLLBACK').catch(() => connection.raw.destroy());
  }

  async releaseConnection(connection: Connection): Promise<void> {
    this.busy--;
    connection.raw.release();
  }

  /** A transaction holds its sale's lock over several replies, and each would otherwise wait behind a crowd. */
  takeReplies(): void {
    for (const socket of this.#awaited) readAhead(socket);
  }

  async destroy(): Promise<void> {
    await this.#pool.end().catch(() => {});
  }

  /** Under ssl-mode=PREFERRED, follows a server that turns out to have no TLS, or that later comes to demand it. */
  async #getConnection(): Promise<PoolConnection> {
    const pool = this.#pool;
    try {
      return await pool.getConnection();
    } catch (error) {
      if (pool === this.#pool) {
        const otherWayMayWork = this.#isPlainText ? DEMANDS_TLS : ['HANDSHAKE_NO_SSL_SUPPORT'];
        if (!this.#address.mayUsePlainText || !otherWayMayWork.includes(codeOf(error))) throw error;
        this.#isPlainText = !this.#isPlainText;
        this.#pool = this.#createPool();
        pool.end().catch(() => {});
      }
      return this.#pool.getConnection();
    }
  }

  #createPool(): Pool {
    const { connections } = this.#limits;
    return createPool({
      ...this.#address.options,
      ...(this.#isPlainText && { ssl: undefined }),
      charset: 'utf8mb4',
      connectionLimit: connections,
      queueLimit: 1000,
      connectTimeout: 3000,
      // mysql2 closes idle connections, before wait_timeout does, only if maxIdle is below the limit.
      maxIdle: connections - 1,
      idleTimeout: 10_000,
      trace: false,
    });
  }
}

class Connection implements DatabaseConnection {
  readonly raw: PoolConnection;
  readonly #timeoutMs: number;
  readonly #awaited: Set<Socket>;
  #fault: Error | undefined;

  constructor(raw: PoolConnection, timeoutMs: number, awaited: Set<Socket>) {
    this.raw = raw;
    this.#timeoutMs = timeoutMs;
    this.#awaited = awaited;
  }

  run(statement: string): Promise<unknown> {
    return this.executeQuery(CompiledQuery.raw(statement));
  }

  async executeQuery<Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
    if (this.#fault) throw this.#fault;
    const { stream } = this.raw.connection as object as { stream: Socket };
    this.#awaited.add(stream);
    try {
      const [result] = await this.raw.query({ sql, timeout: this.#timeoutMs }, parameters as unknown[]);
      if (Array.isArray(result)) return { rows: result as Row[] };
      return { rows: [], numAffectedRows: BigInt((result as ResultSetHeader).affectedRows) };
    } catch (error) {
      if (isAboutTheData(error)) throw error;
      // Closing rolls back, and after a failover the next connection finds the new primary.
      this.raw.destroy();
      this.#fault = asOutage(error);
      throw this.#fault;
    } finally {
      this.#awaited.delete(stream);
    }
  }

  streamQuery(): never {
    invariant(false, 'the ledger pages by key and never streams');
  }
}

/** Only these can make a dead letter. A missing table or right is the server's fault, and is waited out. */
function isAboutTheData(error: unknown): boolean {
  const { sqlState = '', errno = 0 } = error as { sqlState?: string; errno?: number };
  return /^(22|23|45)/.test(sqlState) || CHECK_FAILED.includes(errno) || errno === BAD_STRING;
}

function asOutage(error: unknown): Outage {
  if (error instanceof Outage) return error;
  return Object.assign(new Outage(`SQL: ${messageOf(error)}`), { code: codeOf(error) });
}
