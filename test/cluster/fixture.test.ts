import { readdirSync, readFileSync } from 'node:fs';
import { Redis } from 'ioredis';
import { expect, test } from 'vitest';
import { startCluster } from '../support/deployment.js';
import { expectFixtureOpened, expectOldRoomsOpened, OLD_ROOMS } from '../support/fixture.js';
import { forThisTest, use } from '../support/profile.js';
import { startRedis } from '../support/redis.js';
import { query, startSql } from '../support/sql.js';

const sql = await use(startSql());

test.each(readdirSync('test/fixtures'))('a MySQL dump in %s opens whole', async (format) => {
  const databaseUrl = await sql.newDatabase();
  await query(databaseUrl, readFileSync(`test/fixtures/${format}/mysql.sql`, 'utf8'));
  await expectFixtureOpened(await forThisTest(startCluster({ databaseUrl, apis: 1, workers: 1, guards: 'default' })));
});

test('a cluster in format 4 keeps the rooms and the queued purchases that it had in Redis', async () => {
  const [databaseUrl, redis] = await Promise.all([sql.newDatabase(), forThisTest(startRedis())]);
  await query(databaseUrl, readFileSync(`${OLD_ROOMS}/mysql.sql`, 'utf8'));
  const client = new Redis(redis.url);
  for (const [key, dump] of Object.entries(JSON.parse(readFileSync(`${OLD_ROOMS}/redis.json`, 'utf8')))) {
    await client.restore(key, 0, Buffer.from(dump, 'base64'));
  }
  await client.quit();

  const cluster = await forThisTest(startCluster({ databaseUrl, redis }));
  await expectOldRoomsOpened(cluster, 'cluster');
  const sale = cluster.handleOf('queued');
  await sale.counts();
  expect(await sale.ordersOf('bob')).toMatchObject([{ state: 'held', total: '19.90' }]);
  expect(await sale.buy('ann', { key: 'one' })).toMatchObject({ firstStatus: 200, body: { state: 'held' } });
});
