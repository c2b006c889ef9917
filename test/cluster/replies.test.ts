import { on } from 'node:events';
import { connect } from 'node:net';
import { setImmediate } from 'node:timers/promises';
import { pino } from 'pino';
import { expect, onTestFinished, test } from 'vitest';
import { openLedgers } from '../../src/ledger/open.ts';
import { connectToRedis } from '../../src/runtime/redis-checks.ts';
import { startCluster } from '../support/deployment.js';
import { startRedis, startRedisCluster, startSentinel } from '../support/redis.js';
import { startSql } from '../support/sql.js';

const KEYS = ['a', 'b', 'c', 'd'];
const AT_ONCE = 50;

/** As under a crowd: ticks and promises run, but the event loop gets no turn until the work is done. */
async function withoutTheLoop(store, work) {
  let outcome;
  void setImmediate('the loop got a turn').then((text) => (outcome ??= text));
  void work.catch(String).then((result) => (outcome ??= result));
  for (const deadline = Date.now() + 20_000; !outcome && Date.now() < deadline; await new Promise(process.nextTick)) {
    store.takeReplies();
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
  redis.takeReplies();
  await expect.poll(() => Promise.all(KEYS.map((key) => redis.call('set', key, key)))).toHaveLength(KEYS.length);

  expect(await withoutTheLoop(redis, Promise.all(KEYS.map((key) => redis.call('get', key))))).toEqual(KEYS);
});

test('a whole SQL transaction can run ahead of the event loop', async () => {
  const sql = await startSql();
  const ledgers = openLedgers({ databaseUrl: await sql.newDatabase(), replicaUrls: [] });
  onTestFinished(sql.stop);
  onTestFinished(ledgers.close);
  await ledgers.migrate();
  await ledgers.ledger.checkFormat();

  expect(await withoutTheLoop(ledgers, ledgers.ledger.ordersOfBuyers('sale', ['nobody']))).toEqual([[]]);
});

test("a payment's replies from the stores do not wait for the rest of a crowd", async () => {
  const flashgate = await startCluster({ apis: 1, workers: 1 });
  onTestFinished(flashgate.stop);
  const sale = await flashgate.createSale();
  const order = await sale.win('bob');
  const refused = `POST ${sale.path}/items/none/orders HTTP/1.1\r\nHost: x\r\n\r\n`;
  const sockets = Array.from({ length: 400 }, () => connect(flashgate.apis[0].port, '127.0.0.1'));
  onTestFinished(() => sockets.map((socket) => socket.destroy()));
  let served = 0;

  async function press(socket) {
    const chunks = on(socket, 'data');
    socket.write(refused.repeat(AT_ONCE));
    let text = String((await chunks.next()).value);
    served++;
    while (text.split('}').length <= AT_ONCE) text += (await chunks.next()).value;
    await chunks.return();
  }
  async function stillWaitingOncePaid() {
    served = 0;
    const ahead = sockets.slice(0, 50).map(press);
    const paying = flashgate.pay(order).then(() => sockets.length - served);
    await setImmediate();
    await Promise.all([...ahead, ...sockets.slice(50).map(press)]);
    return paying;
  }
  await Promise.all([flashgate.pay(order), ...sockets.map(press)]);
  // A store that is slow just then may lose this race, but a payment that waits for the event loop never wins it.
  await expect.poll(stillWaitingOncePaid, { timeout: 60_000 }).toBeGreaterThan(50);
});
