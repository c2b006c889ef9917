import { expect, test } from 'vitest';
import { MIGRATIONS } from '../../src/app/migrations/index.ts';
import { migrate } from '../../src/platform/sql/migrate.ts';
import { PoolDriver } from '../../src/platform/sql/pool-driver.ts';
import { engineOf } from '../../src/platform/sql/server-thread.ts';
import { CLI, cli } from '../support/flashgate.js';
import { launch, until } from '../support/processes.js';
import { use } from '../support/profile.js';
import { startSql } from '../support/sql.js';

const sql = await use(startSql());
const ROWS = 100;

test('a node that is killed while it moves data leaves the migration to those that were waiting for it', async () => {
  const url = await sql.newDatabase();
  const engine = engineOf('The URL', url);
  const store = engine.createStore(new PoolDriver(engine, { connections: 2, queryTimeoutMs: 30_000 }));
  const { db } = store;
  await migrate(store, MIGRATIONS.slice(0, 4));
  const rows = Array.from({ length: ROWS }, (_row, index) => ({
    consumer: 'webhook',
    saleKey: 7,
    revision: index + 1,
    at: 1,
    changes: '[[1,true,{}]]',
  }));
  await db.insertInto('outbox').values(rows).execute();
  await migrate(store, [
    ...MIGRATIONS.slice(0, 4),
    { ...MIGRATIONS[4], moveData: () => Promise.reject(new Error()) },
  ]).catch(() => {});
  await db.insertInto('deployment').values({ id: 1, json: '{}' }).execute();

  const env = { PATH: process.env.PATH, FLASHGATE_DATABASE_URL: url };
  const activity =
    process.env.TEST_ENGINE === 'postgres'
      ? 'SELECT query AS statement FROM pg_stat_activity'
      : 'SELECT info AS statement FROM information_schema.processlist';
  const isRunning = async (pattern) => (await sql.query(activity)).some(({ statement }) => pattern.test(statement));
  // A lock on a row that the move replaces keeps the first node inside its transaction until it is killed.
  const others = await db.transaction().execute(async (trx) => {
    await trx.selectFrom('deployment').selectAll().where('id', '=', 1).forUpdate().execute();
    const first = launch(process.execPath, [CLI, 'migrate'], { env });
    await until('the data to be moving', () => isRunning(/^delete from .deployment/));
    const waiting = [cli(['migrate'], env), cli(['migrate'], env)];
    await first.stop();
    expect(await db.selectFrom('migrations').selectAll().execute()).toHaveLength(4);
    return waiting;
  });
  expect(await Promise.all(others)).toMatchObject([{ code: 0 }, { code: 0 }]);
  expect(await db.selectFrom('outbox').select('events').distinct().execute()).toEqual([{ events: 1 }]);
  await db.destroy();
});
