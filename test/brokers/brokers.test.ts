import { Redis } from 'ioredis';
import { createConnection } from 'mysql2/promise';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { laneOf, streamKey } from '../../dist/orders/gate/keys.js';
import { Broker } from '../../dist/platform/brokers/broker.js';
import { startCluster, startEmbedded } from '../support/deployment.js';
import { outcome } from '../support/driver.js';
import { countBy, http, inParallel, KEYS } from '../support/flashgate.js';
import { startKafka } from '../support/kafka.js';
import { until } from '../support/processes.js';
import { startPulsar } from '../support/pulsar.js';
import { startRabbitMq } from '../support/rabbitmq.js';
import { startRocketMq } from '../support/rocketmq.js';
import { query } from '../support/sql.js';

describe.each([
  ['RabbitMQ', startRabbitMq],
  ['Kafka', startKafka],
  ['RocketMQ', startRocketMq],
  ['Pulsar', startPulsar],
])('%s', (name, start) => {
  let server;
  let cluster;
  beforeAll(async () => {
    server = await start();
    cluster = await startCluster({
      apis: 1,
      workers: 1,
      env: { FLASHGATE_QUEUE_URL: server.url, FLASHGATE_EVENTS_URL: server.url },
    });
    await brokerCarriesOrders();
  });
  afterAll(() => Promise.all([cluster?.stop(), server?.stop()]));

  /** Purchases that the worker has taken from the broker, as against straight from the stream. */
  async function consumed() {
    const { text } = await http('GET', `${cluster.workers[0].url}/metrics`, { bearer: KEYS.FLASHGATE_ADMIN_KEY });
    return Number(/batch_size_sum{stage="broker"} (\d+)/.exec(text)?.[1] ?? 0);
  }
  async function brokerCarriesOrders() {
    const [sale, before] = [await cluster.createSale({ stock: 10_000 }), await consumed()];
    let buyers = 0;
    const buyAndLook = async () => (await sale.win(`probe-${buyers++}`)) && (await consumed()) > before;
    await until('an order to come through the broker', buyAndLook, 90_000);
  }
  const rush = async (sale, from, count) =>
    countBy(await inParallel(count, 50, async (index) => outcome(await sale.buy(`buyer-${from + index}`))));
  async function expectStored(sale, held) {
    expect(await sale.counts()).toMatchObject([{ held }]);
    const rows = await query(
      cluster.databaseUrl,
      `SELECT buyer FROM orders JOIN sales USING (saleKey) WHERE id = '${sale.id}'`,
    );
    expect([rows.length, new Set(rows.map(({ buyer }) => buyer)).size]).toEqual([held, held]);
  }

  test("a whole sale goes through the broker, and its events reach the shop's topic", async () => {
    const [sale, before] = [await cluster.createSale({ stock: 300 }), await consumed()];
    expect(await rush(sale, 0, 500)).toEqual({ held: 300, sold_out: 200 });
    await expectStored(sale, 300);
    await expect.poll(consumed).toBeGreaterThanOrEqual(before + 300);

    await cluster.pay((await sale.ordersOf('buyer-0'))[0]);
    const [shop, events] = [await Broker.at(server.url, 'events'), new Set()];
    const keep = async (bodies) => {
      for (const { type, data } of bodies.map((body) => JSON.parse(body)))
        if (data.sale === sale.id) events.add(`${type} ${data.id}`);
    };
    await until('every event', () => shop.consume(keep).then(() => events.size === 301), 60_000).finally(() =>
      shop.close(),
    );
    expect(countBy([...events].map((event) => event.split(' ')[0]))).toEqual({ 'order.held': 300, 'order.paid': 1 });
  });

  test('a worker killed mid-batch, and that batch delivered three times more, give each order once', async () => {
    const sale = await cluster.createSale({ stock: 50 });
    const lock = await createConnection(cluster.databaseUrl);
    const [{ saleKey }] = await query(cluster.databaseUrl, `SELECT saleKey FROM sales WHERE id = '${sale.id}'`);
    await lock.query('BEGIN');
    await lock.query('SELECT * FROM sales WHERE saleKey = ? FOR UPDATE', [saleKey]);
    await inParallel(40, 10, (index) => sale.send(`buyer-${index}`));
    const isWaiting = async () =>
      (await cluster.sql.query('SHOW PROCESSLIST')).some(({ Info }) => /for update/i.test(Info));
    await until('the worker to be inside a batch', isWaiting);
    await cluster.workers[0].stop();
    const redis = new Redis(cluster.redis.url);
    const stream = await redis.xrange(streamKey(laneOf(sale.id)), '-', '+').finally(() => redis.disconnect());
    const entries = stream.map(([id, [, saleId, , orders]]) => ({ id, sale: saleId, orders }));
    await lock.end();

    const again = await Broker.at(server.url, 'queue');
    const copies = [...entries, ...entries, ...entries].map((entry) => ({
      id: entry.id,
      key: sale.id,
      body: JSON.stringify(entry),
    }));
    await again.publish([...copies, { id: 'x', key: 'x', body: 'not an entry' }]).finally(() => again.close());
    await cluster.workers[0].start();
    await expect.poll(consumed, { timeout: 60_000 }).toBeGreaterThanOrEqual(120);
    await expectStored(sale, 40);
  });

  test('events leave over TLS, and RabbitMQ takes them in a quorum queue that was declared beforehand', async () => {
    if (name === 'RabbitMQ') await server.declareQueue('secure', { 'x-queue-type': 'quorum' });
    await server.createTopic?.('secure');
    const flashgate = await startEmbedded({ FLASHGATE_EVENTS_URL: `${server.tlsUrl}&topic=secure`, ...server.tlsEnv });
    onTestFinished(flashgate.stop);
    const order = await (await flashgate.createSale()).win('ann');
    const [shop, bodies] = [await Broker.at(`${server.url}?topic=secure`, 'events'), []];
    onTestFinished(() => shop.close());
    await until('the event', () => shop.consume(async (batch) => bodies.push(...batch)).then(() => bodies[0]), 60_000);
    expect(JSON.parse(bodies[0]).data).toEqual(order);
  });

  test.each([
    ['its queue is deleted', () => server.deleteTopic('flashgate-orders')],
    ['it is killed and started again', () => server.restart()],
  ])('no order is lost or doubled when %s mid-sale, and it is used again afterwards', async (_fault, strike) => {
    const sale = await cluster.createSale({ stock: 600 });
    expect(await rush(sale, 0, 100)).toEqual({ held: 100 });
    expect((await Promise.all([rush(sale, 100, 300), strike()]))[0]).toEqual({ held: 300 });
    expect(await rush(sale, 400, 300)).toEqual({ held: 200, sold_out: 100 });
    await expectStored(sale, 600);
    await brokerCarriesOrders();
  });
});
