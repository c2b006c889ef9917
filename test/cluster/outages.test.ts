import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { startCluster } from '../support/deployment.js';
import { inSeconds, outcome } from '../support/driver.js';
import { countBy, http, inParallel } from '../support/flashgate.js';
import { until } from '../support/processes.js';
import { use } from '../support/profile.js';
import { startRedis, startRedisCluster, startSentinel } from '../support/redis.js';

const flashgate = await use(startCluster());
const { redis, sql } = flashgate;
const health = () => Promise.all(flashgate.nodes.map(async ({ url }) => (await http('GET', `${url}/healthz`)).status));
const onceServed = (send) =>
  until('an answer other than 503', () => send().then((answer) => answer.status < 500 && answer));

beforeEach(() =>
  inParallel(4, 4, (index) => onceServed(() => http('GET', `${flashgate.nodes[index].url}/readyz`))).then(() => {}),
);

async function clusterOn(starting) {
  const server = await starting;
  onTestFinished(server.stop);
  const cluster = await startCluster({ redis: server, databaseUrl: await sql.newDatabase(), workers: 1 });
  onTestFinished(cluster.stop);
  return cluster;
}

test('after Redis is emptied the rest sells, and earlier buyers stay limited', async () => {
  const sale = await flashgate.createSale({ stock: 100 });
  await inParallel(60, 20, (index) => sale.win(`early-${index}`));
  await redis.call('flushall');
  expect(outcome(await onceServed(() => sale.buy('early-0')))).toBe('limit_reached');
  const later = await inParallel(60, 20, (index) =>
    onceServed(() => sale.buy(`late-${index}`, { key: `key-${index}` })).then(outcome),
  );
  expect(countBy(later)).toEqual({ held: 40, sold_out: 20 });
  expect(await sale.counts()).toMatchObject([{ held: 100 }]);
});

test('while Redis is away purchases get 503, and payments and cancellations are recorded', async () => {
  const sale = await flashgate.createSale({ stock: 3 });
  const [anns, bobs] = [await sale.win('ann'), await sale.win('bob')];
  await redis.stop();
  expect(await sale.send('cat')).toMatchObject({ status: 503, headers: { 'retry-after': '1' } });
  expect([outcome(await flashgate.pay(anns)), outcome(await flashgate.cancel(bobs))]).toEqual(['paid', 'cancelled']);
  expect(await health()).toEqual([200, 200, 200, 200]);
  await redis.start();
  expect(await sale.counts()).toMatchObject([{ sold: 1, available: 2 }]);
  expect(outcome(await onceServed(() => sale.buy('cat', { key: 'key' })))).toBe('held');
});

test('while SQL is away a preheated sale keeps queueing, and catches up after', async () => {
  const sale = await flashgate.createSale({ stock: 30 });
  await inParallel(2, 1, (index) => onceServed(() => sale.buy(`first-${index}`)));
  await sql.stop();
  expect(countBy(await inParallel(40, 10, (index) => sale.send(`buyer-${index}`).then(outcome)))).toEqual({
    queued: 28,
    sold_out: 12,
  });
  expect(await health()).toEqual([200, 200, 200, 200]);
  await sql.start();
  expect(await sale.counts()).toMatchObject([{ held: 30 }]);
  expect((await onceServed(() => flashgate.admin('GET', '/dead-letters'))).body.deadLetters).toEqual([]);
});

test('a full Redis gives 503 with nothing half done', async () => {
  const sale = await flashgate.createSale();
  await redis.call('config', 'set', 'maxmemory', 1);
  const answer = await sale.send('ann');
  await redis.call('config', 'set', 'maxmemory', 0);
  expect(answer.status).toBe(503);
  expect(await sale.counts()).toMatchObject([{ available: 10, queued: 0 }]);
  expect(outcome(await sale.buy('ann'))).toBe('held');
});

test('a sale leaves Redis a day after it closes, and its orders are still read', async () => {
  const sale = await flashgate.createSale();
  const order = await sale.win('ann');
  await sale.save({ opensAt: inSeconds(-200_000), closesAt: inSeconds(-100_000) });
  await expect.poll(() => redis.call('keys', `flashgate:{*${sale.id}`)).toBe('');
  expect((await flashgate.as('ann', 'GET', `/v1/orders/${order.id}`)).body).toEqual(order);
});

test('settings that can lose orders are named at the start', async () => {
  const { apis } = await clusterOn(startRedis(['maxmemory-policy allkeys-lru', 'appendonly no']));
  await expect.poll(() => apis[0].process.output).toMatch(/maxmemory-policy allkeys-lru[\s\S]*appendonly no/);
});

test('after primary and replica swap, selling goes on with no restart', async () => {
  const cluster = await clusterOn(startSentinel());
  const sale = await cluster.createSale({ stock: 2 });
  await sale.win('ann');
  await cluster.redis.failOver();
  await until('Bob to win', async () => outcome(await sale.buy('bob', { key: 'key' })) === 'held');
  expect(await sale.counts()).toMatchObject([{ held: 2 }]);
});

test.each([
  ['a three-node Redis Cluster', startRedisCluster],
  ['Valkey', () => startRedis([], { program: 'valkey' })],
])('buying, cancelling and expiry work on %s', async (_name, start) => {
  const cluster = await clusterOn(start());
  await inParallel(6, 6, async () => {
    const sale = await cluster.createSale({ stock: 1, holdSeconds: 4 });
    expect(outcome(await cluster.cancel(await sale.win('ann')))).toBe('cancelled');
    await cluster.reaches(await sale.win('bob'), 'expired');
    expect(outcome(await cluster.pay(await sale.win('cat')))).toBe('paid');
    expect(await sale.counts()).toMatchObject([{ sold: 1 }]);
  });
});
