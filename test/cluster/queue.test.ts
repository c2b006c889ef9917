import { expect, test } from 'vitest';
import { laneOf, streamKey } from '../../src/orders/gate/keys.ts';
import { startCluster } from '../support/deployment.js';
import { item, outcome } from '../support/driver.js';
import { cli, countBy, inParallel } from '../support/flashgate.js';
import { until } from '../support/processes.js';
import { use } from '../support/profile.js';
import { query } from '../support/sql.js';

const flashgate = await use(startCluster({ workers: 4, env: { FLASHGATE_MAX_BACKLOG: 600 } }));
const { redis, workers, databaseUrl } = flashgate;
const streamOf = (sale) => streamKey(laneOf(sale.id));
const sendMany = (sale, count) =>
  inParallel(count, 50, (index) => sale.send(`buyer-${index}`, { key: `key-${index}` }));

function signalWorkers(signal) {
  for (const worker of workers) worker.process.signal(signal);
}

/** Frozen, not ended: they go on where they were. One that froze with a lock would hold the test's edits up. */
async function withoutWorkers(work) {
  await until('the workers to freeze with no lock', () => {
    signalWorkers('SIGSTOP');
    const locks = ['deployment', 'sales'].map((table) => `SELECT 1 FROM ${table} FOR UPDATE NOWAIT`);
    return query(databaseUrl, ...locks).catch(() => signalWorkers('SIGCONT'));
  });
  return work().finally(() => signalWorkers('SIGCONT'));
}

test('with the workers stopped, 50 keys of one buyer queue one order and leave nine units on sale', async () => {
  const sale = await flashgate.createSale();
  await withoutWorkers(async () => {
    expect(countBy(await inParallel(50, 50, () => sale.send('ann').then(outcome)))).toEqual({
      queued: 1,
      limit_reached: 49,
    });
    expect(countBy((await sendMany(sale, 20)).map(outcome))).toEqual({ queued: 9, sold_out: 11 });
  });
  expect(await sale.counts()).toMatchObject([{ held: 10 }]);
});

test('a repair while 100 purchases are queued makes no extra winner', async () => {
  const sale = await flashgate.createSale({ stock: 100 });
  await withoutWorkers(async () => {
    await sendMany(sale, 100);
    expect((await sale.audit()).items).toMatchObject([{ available: 100, queued: 100 }]);
    // Saving a sale whose gate is not ready runs the reconciler's repair.
    await redis.call('hset', streamOf(sale).replace('stream', `counts:${sale.id}`), 'complete', 0);
    await sale.save();
    expect(outcome(await sale.send('late'))).toBe('sold_out');
  });
  expect(await sale.counts()).toMatchObject([{ held: 100 }]);
});

test('a full backlog stops purchases until it drains', async () => {
  const sale = await flashgate.createSale({ stock: 1000 });
  await withoutWorkers(async () => {
    expect(countBy((await sendMany(sale, 650)).map(outcome))).toEqual({ queued: 600, overloaded: 50 });
  });
  await sale.counts();
  await sale.win('late');
});

test('an entry that is delivered three times makes one order and returns no unit', async () => {
  const sale = await flashgate.createSale({ stock: 1 });
  await withoutWorkers(async () => {
    await sale.send('ann');
    const line = (await redis.call('xrevrange', streamOf(sale), '+', '-', 'count', 1)).split('\n').at(-1);
    for (const _copy of [2, 3]) await redis.call('xadd', streamOf(sale), '*', 'sale', sale.id, 'orders', line);
  });
  await expect.poll(() => redis.call('xlen', streamOf(sale))).toBe('0');
  expect(await sale.ordersOf('ann')).toMatchObject([{ state: 'held', version: 1 }]);
  expect(outcome(await sale.buy('bob'))).toBe('sold_out');
});

test('queued orders whose stream is gone are queued again', async () => {
  const sale = await flashgate.createSale();
  await Promise.all(workers.map((worker) => worker.stop()));
  await sendMany(sale, 5);
  await redis.call('del', streamOf(sale));
  await Promise.all(workers.map((worker) => worker.start()));
  expect(await sale.counts()).toMatchObject([{ held: 5 }]);
});

test('workers that die mid-batch leave each order once', async () => {
  const sale = await flashgate.createSale({ stock: 300 });
  await query(databaseUrl, 'CREATE TRIGGER slow AFTER INSERT ON orders FOR EACH ROW SET @x = SLEEP(0.05)');
  await sendMany(sale, 300);
  await until('a batch to be under way', async () =>
    (await query(databaseUrl, 'SHOW PROCESSLIST')).some(({ State }) => State === 'User sleep'),
  );
  await Promise.all(workers.map((worker) => worker.stop()));
  await query(databaseUrl, 'DROP TRIGGER slow');
  await Promise.all(workers.map((worker) => worker.start()));
  expect(await sale.counts()).toMatchObject([{ held: 300 }]);
});

test('one purchase of 500 that cannot be stored is rejected and listed', async () => {
  const sale = await flashgate.createSale({ stock: 500 });
  await query(
    databaseUrl,
    "CREATE TRIGGER poison BEFORE INSERT ON orders FOR EACH ROW IF NEW.buyer = 'buyer-250' THEN SIGNAL SQLSTATE '45000'; END IF",
  );
  await withoutWorkers(() => sendMany(sale, 500));
  expect(await sale.counts()).toMatchObject([{ held: 499, available: 1 }]);
  await query(databaseUrl, 'DROP TRIGGER poison');
  const [order] = await sale.ordersOf('buyer-250');
  expect(order).toMatchObject({ state: 'rejected', reason: 'unrecordable' });
  expect((await flashgate.admin('GET', '/dead-letters')).body.deadLetters).toMatchObject([
    { order: order.id, buyer: 'buyer-250' },
  ]);
});

test('four workers, interleaved items and cancellations make no failure and no double', async () => {
  const skus = ['a', 'b', 'c', 'd', 'e'];
  const sale = await flashgate.createSale({
    maxUnpaidPerBuyer: 9,
    items: skus.map((sku) => item({ sku, stock: 200 })),
  });
  const outcomes = await inParallel(1000, 100, async (index) => {
    const answer = await sale.buy(`buyer-${index % 200}`, { sku: skus[Math.floor(index / 200 + index) % 5] });
    return outcome(index % 4 === 0 ? await flashgate.cancel(answer.body) : answer);
  });
  expect(countBy(outcomes)).toEqual({ held: 750, cancelled: 250 });
  expect((await sale.counts()).reduce((sum, { held }) => sum + held, 0)).toBe(750);
});

test('a gate that is ahead of the ledger is mended by itself, and one with wrong counts by rebuild', async () => {
  const sale = await flashgate.createSale({ stock: 1 });
  await sale.win('ann');
  const ofSale = `saleKey = (SELECT k FROM (SELECT saleKey k FROM sales WHERE id = '${sale.id}') s)`;
  const undo = [
    'DELETE FROM orders',
    'DELETE FROM outbox',
    'UPDATE items SET held = 0',
    'UPDATE sales SET revision = 1, orderCount = 0',
  ];
  await query(databaseUrl, ...undo.map((statement) => `${statement} WHERE ${ofSale}`));
  await sale.counts();
  await sale.win('bob');
  await sale.counts();

  await flashgate.redis.call('hset', await flashgate.redis.call('keys', `flashgate:*:counts:${sale.id}`), 0, '1 0 0 0');
  expect((await sale.audit()).problems.join()).toContain('flashgate rebuild');
  expect(await cli(['rebuild', sale.id], workers[0].env)).toMatchObject({ code: 0 });
  expect(await sale.counts()).toMatchObject([{ held: 1 }]);
});
