import { setImmediate } from 'node:timers/promises';
import { pino } from 'pino';
import { expect, onTestFinished, test } from 'vitest';
import { openAppDatabase } from '../../src/app/database.ts';
import { takeReplies } from '../../src/platform/http/tuning/store-replies.ts';
import { connectToRedis } from '../../src/platform/redis/connect.ts';
import { startRedis, startRedisCluster, startSentinel } from '../support/redis.js';
import { startSql } from '../support/sql.js';

const KEYS = ['a', 'b', 'c', 'd'];

/** As under a crowd: ticks and promises run, but the event loop gets no turn until the work is done. */
async function withoutTheLoop(stores, work) {
  let outcome;
  void setImmediate('the loop got a turn').then((text) => (outcome ??= text));
  void work.catch(String).then((result) => (outcome ??= result));
  for (const deadline = Date.now() + 20_000; !outcome && Date.now() < deadline; await new Promise(process.nextTick)) {
    takeReplies(stores);
  }
  return outcome;
}

test.each([
  ['one Redis', startRedis],
  ['Sentinel', startSentinel],
  ['Redis Cluster', startRedisCluster],
])('the replies of %s can be taken ahead of the event loop', async (_name, start) => {
  const server = await start();
  const redis = await connectToRedis(server.url, pino({ level: 'silent' }));
  onTestFinished(server.stop);
  onTestFinished(() => redis.close());
  const stores = { redisClients: () => redis.primaries() };
  takeReplies(stores);
  await expect.poll(() => Promise.all(KEYS.map((key) => redis.call('set', key, key)))).toHaveLength(KEYS.length);

  expect(await withoutTheLoop(stores, Promise.all(KEYS.map((key) => redis.call('get', key))))).toEqual(KEYS);
});

test('a whole SQL transaction can run ahead of the event loop', async () => {
  const sql = await startSql();
  const database = openAppDatabase({ databaseUrl: await sql.newDatabase(), replicaUrls: [] });
  onTestFinished(sql.stop);
  onTestFinished(database.close);
  await database.main.format.migrate();

  const stores = { sqlClients: database.pools[0].driver.activeClients };
  expect(await withoutTheLoop(stores, database.main.orders.ordersOfBuyers('sale', ['nobody']))).toEqual([[]]);
});
