import { randomUUID } from 'node:crypto';
import { pino } from 'pino';
import { expect, onTestFinished, test } from 'vitest';
import { SharedCache } from '../../src/platform/cache/shared-cache.ts';
import { Timeline } from '../../src/platform/cache/timeline.ts';
import { connectToRedis } from '../../src/platform/redis/connect.ts';
import { Peers } from '../../src/platform/redis/peers.ts';
import { startCluster } from '../support/deployment.js';
import { countBy, inParallel } from '../support/flashgate.js';
import { use } from '../support/profile.js';

// No workers, so that the statements counted are the readers' own.
const flashgate = await use(startCluster({ workers: 0 }));
const { redis, sql } = flashgate;

const isLookUp = (statement) => statement.includes('from `sales` where `saleKey` =');

async function statementsDuring(work) {
  await sql.query('TRUNCATE mysql.general_log', "SET GLOBAL log_output = 'TABLE', general_log = 1");
  await work();
  const rows = await sql.query(
    'SET GLOBAL general_log = 0',
    "SELECT argument FROM mysql.general_log WHERE command_type = 'Query'",
  );
  return rows.map(({ argument }) => argument);
}

test('10,000 reads of a cold sale over two nodes read SQL once', async () => {
  const sale = await flashgate.createSale();
  await Promise.all(flashgate.apis.map((node) => node.restart()));
  await redis.call('del', await redis.call('keys', `flashgate:cache:*:sale:${sale.id}`));
  const statements = await statementsDuring(async () => {
    expect(countBy(await inParallel(10_000, 200, async () => (await flashgate.call('GET', sale.path)).status))).toEqual(
      { 200: 10_000 },
    );
  });
  expect(statements.filter((text) => text.includes('item_details'))).toHaveLength(1);
  expect(statements.some(isLookUp)).toBe(true);
});

test('100,000 reads of unknown ids cause under 100 look-ups, and leave nothing in Redis', async () => {
  const paths = [(id) => `/v1/sales/${id}`, (id) => `/v1/sales/${id}/status`, (id) => `/s/${id}`];
  const keysBefore = await redis.call('keys', 'flashgate:cache:*:sale:*');
  const statements = await statementsDuring(async () => {
    const statuses = await inParallel(
      100_000,
      100,
      async (index) => (await flashgate.call('GET', paths[index % 3](randomUUID()))).status,
    );
    expect(countBy(statuses)).toEqual({ 404: 100_000 });
  });
  // The nodes' timers read other things all the while, so only look-ups of one sale are counted.
  expect(statements.filter(isLookUp).length).toBeLessThan(100);
  expect(await redis.call('keys', 'flashgate:cache:*:sale:*')).toBe(keysBefore);
});

test('a slow load that ends after an edit is not stored in Redis', async () => {
  const store = await connectToRedis(redis.url, pino({ level: 'silent' }));
  onTestFinished(() => store.close());
  const cache = new SharedCache(store, new Peers(store), new Timeline());
  await cache.read('slow', -1, () => cache.write('slow', { edition: 2 }).then(() => ({ edition: 1 })));
  expect(await cache.read('slow', -1, async () => null)).toEqual({ edition: 2 });
});
