import { join } from 'node:path';
import Database from 'better-sqlite3';
import { Redis } from 'ioredis';
import { MIGRATIONS } from '../../src/app/migrations/index.ts';
import { PoolDriver } from '../../src/platform/sql/pool-driver.ts';
import { engineOf } from '../../src/platform/sql/server-thread.ts';

const TABLES = MIGRATIONS.flatMap(({ tables = [] }) => tables.map(({ name }) => name));
const READS = {
  string: ['get'],
  hash: ['hgetall'],
  set: ['smembers'],
  list: ['lrange', 0, -1],
  zset: ['zrange', 0, -1],
  stream: ['xrange', '-', '+'],
};

async function rowsOfTables({ FLASHGATE_DATABASE_URL: url, FLASHGATE_DATA_DIR: folder }) {
  if (!url) {
    const database = new Database(join(folder, 'flashgate.db'), { readonly: true });
    const rows = TABLES.map((table) => database.prepare(`SELECT * FROM ${table}`).all());
    database.close();
    return rows;
  }
  const engine = engineOf('The URL', url);
  const { db } = engine.createStore(new PoolDriver(engine, { connections: 2, queryTimeoutMs: 30_000 }));
  return Promise.all(TABLES.map((table) => db.selectFrom(table).selectAll().execute())).finally(() => db.destroy());
}

async function valuesOfKeys(url) {
  const redis = new Redis(url);
  const values = [];
  for (const key of await redis.keys('*')) {
    const [command, ...range] = READS[await redis.type(key)] ?? ['get'];
    values.push([`Redis ${key}`, [key, await redis.call(command, key, ...range)]]);
  }
  redis.disconnect();
  return values;
}

/** Searches every table and every key of Redis, and names those that hold the pattern. */
export async function placesThatHold(flashgate, pattern) {
  const { env } = flashgate.nodes[0];
  const tables = (await rowsOfTables(env)).map((rows, index) => [TABLES[index], rows]);
  const keys = env.FLASHGATE_REDIS_URL ? await valuesOfKeys(env.FLASHGATE_REDIS_URL) : [];
  return [...tables, ...keys].filter(([, value]) => pattern.test(JSON.stringify(value))).map(([place]) => place);
}
