import { text } from 'node:stream/consumers';
import { createConnection } from 'mysql2/promise';
import { expect, onTestFinished, test } from 'vitest';
import { driver, inSeconds, item, outcome } from '../support/driver.js';
import { cli, inParallel, startNode } from '../support/flashgate.js';
import { useServer, WEBHOOK_SECRET } from '../support/loopback.js';
import { until } from '../support/processes.js';
import { use } from '../support/profile.js';
import { startRedis } from '../support/redis.js';
import { query, startSql } from '../support/sql.js';

const OTHER_SECRET = 'another-secret-for-tests-0123456789abcdef';
const [sql, redis, otherRedis] = await Promise.all([use(startSql()), use(startRedis()), use(startRedis())]);
const heard = new Set();
const shop = await useServer(async (request, response) => {
  heard.add(JSON.parse(await text(request)).data.id);
  response.end();
});
const WEBHOOKS = { FLASHGATE_WEBHOOK_URL: shop.url, FLASHGATE_WEBHOOK_SECRET: WEBHOOK_SECRET };

/** Gives a function that starts nodes on one new database. */
async function newDeployment({ withRedis = true } = {}) {
  await redis.call('flushall');
  const databaseUrl = await sql.newDatabase();
  const stores = { FLASHGATE_DATABASE_URL: databaseUrl, ...(withRedis && { FLASHGATE_REDIS_URL: redis.url }) };
  async function start(env) {
    const node = await startNode({ ...stores, FLASHGATE_MAX_LAG_MS: 60_000, ...env });
    onTestFinished(() => node.stop());
    return node;
  }
  return { start, databaseUrl };
}

test('events are kept while the only worker that sends them is away, until the operator gives the receiver up', async () => {
  const { start, databaseUrl } = await newDeployment();
  const [node, sender] = await Promise.all([start(), start({ FLASHGATE_ROLE: 'worker', ...WEBHOOKS })]);
  const flashgate = driver([node.url]);
  await sender.stop('SIGTERM');
  const sale = await flashgate.createSale({ stock: 50 });
  await inParallel(50, 10, (index) => sale.win(`buyer-${index}`));

  // A node looks for unwanted events when it starts. Nobody wants the broker's, which shows that it has looked.
  await query(databaseUrl, 'UPDATE outbox SET at = at - 86400000');
  await node.restart();
  await expect.poll(() => query(databaseUrl, "SELECT 1 FROM outbox WHERE consumer = 'broker'")).toEqual([]);
  await sender.start();
  await expect.poll(() => heard.size).toBe(50);

  const giveUp = () => flashgate.admin('DELETE', '/event-receivers/webhook');
  expect(outcome(await giveUp())).toBe('wrong_state');
  await sender.stop('SIGTERM');
  expect((await giveUp()).status).toBe(200);
  expect((await flashgate.admin('GET', '/live')).body.eventBacklogs).toEqual([]);
});

test('a node that disagrees with a running one refuses to start, and says why', async () => {
  const { start } = await newDeployment();
  await start();
  await Promise.all([
    expect(start({ FLASHGATE_SECRET: OTHER_SECRET })).rejects.toThrow('has another FLASHGATE_SECRET'),
    expect(start({ FLASHGATE_BUYER_SECRET: OTHER_SECRET })).rejects.toThrow('has another FLASHGATE_BUYER_SECRET'),
    expect(start({ FLASHGATE_REDIS_URL: otherRedis.url })).rejects.toThrow('uses another Redis'),
    expect(start({ FLASHGATE_REDIS_URL: '' })).rejects.toThrow('must be the only one'),
    start({ FLASHGATE_REDIS_URL: redis.url.replace('127.0.0.1', 'localhost') }),
  ]);
});

test('with every node stopped the secret can change, and nobody loses a place', async () => {
  const { start } = await newDeployment();
  const first = await start();
  const created = await driver([first.url]).createSale({ entry: 'room', opensAt: inSeconds(600) });
  await created.join('ann');
  const { drawHash } = (await created.status()).room;
  await first.stop();
  const sale = driver([(await start({ FLASHGATE_SECRET: OTHER_SECRET })).url]).handleOf(created.id);
  await sale.join('ann');
  expect((await sale.status()).room).toMatchObject({ drawHash, waiting: 1 });
});

test('without Redis a second process refuses to start, and a crashed or frozen one is replaced', async () => {
  const { start } = await newDeployment({ withRedis: false });
  const first = await start();
  await expect(start()).rejects.toThrow('must be the only one');
  await first.restart();
  first.process.signal('SIGSTOP');
  await start();
  first.process.signal('SIGCONT');
  expect(await first.process.exited).toBe(1);
});

test('a node that starts outwaits the lock of one that vanished in the middle of a heartbeat', async () => {
  const { start, databaseUrl } = await newDeployment({ withRedis: false });
  await cli(['migrate'], { FLASHGATE_DATABASE_URL: databaseUrl });
  const vanished = await createConnection(databaseUrl);
  await vanished.query('BEGIN');
  await vanished.query('SELECT * FROM deployment FOR UPDATE');
  const lockWaits = async () => Number((await sql.query("SHOW GLOBAL STATUS LIKE 'Innodb_row_lock_waits'"))[0].Value);
  const before = await lockWaits();
  const freeing = until('a second wait', async () => (await lockWaits()) >= before + 2, 90_000);
  const [node] = await Promise.all([start(), freeing.finally(() => vanished.end())]);
  await (await driver([node.url]).createSale()).win('ann');
});

test.each([
  ['a running cluster', { withRedis: true }],
  ['a stopped cluster', { withRedis: true, isStopped: true }],
  ['one process', { withRedis: false }],
])('after a restore under %s, the restored data and later edits count', async (_name, { withRedis, isStopped }) => {
  const { start, databaseUrl } = await newDeployment({ withRedis });
  const nodes = await inParallel(withRedis ? 2 : 1, 2, () => start());
  const flashgate = driver(nodes.map(({ url }) => url));
  await flashgate.setRules([]);
  const sale = await flashgate.createSale({ stock: 5 });
  await sale.win('early');
  const restore = await sql.dump(databaseUrl);

  for (const price of ['11', '12', '13']) await sale.save({ items: [item({ price, stock: 3 })] });
  for (const buyer of ['ann', 'bob']) await sale.win(buyer);
  await flashgate.admin('PUT', '/block-list/ann');
  await flashgate.setRules([{ on: 'reads', per: 'all', algorithm: 'token_bucket', limit: 9999 }]);
  const lost = await flashgate.createSale();
  if (isStopped) await Promise.all(nodes.map((node) => node.stop()));
  await restore();
  if (isStopped) await Promise.all(nodes.map((node) => node.start()));

  const alerts = async () => (await flashgate.admin('GET', '/live')).body.alerts.map(({ kind }) => kind);
  await expect.poll(alerts, { timeout: 40_000 }).toContain('restored');
  for (const { url } of nodes) {
    await expect.poll(async () => outcome(await sale.buy('cat', { url }))).toBe('paused');
    // A node can read the pause before its own heartbeat has told it of the restore.
    await expect.poll(async () => (await flashgate.admin('GET', '/rules', undefined, { url })).body.rules).toEqual([]);
    expect((await flashgate.call('GET', lost.path, { url })).status).toBe(404);
  }
  await sale.post('resume');
  await sale.save({ items: [item({ price: '99', stock: 5 })] });
  expect(await sale.win('ann')).toMatchObject({ total: '99.00' });
  expect(await sale.counts()).toMatchObject([{ stock: 5, held: 2 }]);
});

test('a sale that was stored with other decimals keeps them, and can be edited', async () => {
  const { start, databaseUrl } = await newDeployment({ withRedis: false });
  const node = await start();
  const sale = await driver([node.url]).createSale({ currency: 'JPY', items: [item({ price: '199000' })] });
  await sale.win('ann');
  await query(databaseUrl, "UPDATE sales SET terms = REPLACE(terms, 'JPY', 'IDR')");
  await node.restart();
  const { body } = await sale.save({ currency: 'IDR', items: [item({ price: '250000.00' })] });
  expect(body.items).toMatchObject([{ price: '250000' }]);
  expect(await sale.ordersOf('ann')).toMatchObject([{ total: '199000', currency: 'IDR' }]);
});
