import { expect, test } from 'vitest';
import { startCluster } from '../support/deployment.js';
import { driver, item } from '../support/driver.js';
import { countBy, inParallel, seededRandom } from '../support/flashgate.js';
import { until } from '../support/processes.js';
import { use } from '../support/profile.js';
import { startSentinel } from '../support/redis.js';
import { startRelay } from '../support/relay.js';
import { query, startSql } from '../support/sql.js';

/** FAULT_SEEDS is a count, such as 50, or a range, such as 26-50. */
const [last, first = 1] = (process.env.FAULT_SEEDS ?? '1').split('-').map(Number).reverse();
const SEEDS = Array.from({ length: last - first + 1 }, (_, index) => first + index);
const [STOCK, BUYERS_PER_FAULT, SKUS] = [400, 100, ['left', 'right']];

const [redis, sql] = await Promise.all([use(startSentinel()), use(startSql())]);
const databaseUrl = await sql.newDatabase();
const sqlRelay = await use(startRelay(sql.port));
const cluster = await use(startCluster({ redis, databaseUrl: databaseUrl.replace(sql.port, sqlRelay.port) }));
const apiRelays = await Promise.all(cluster.apis.map((node) => use(startRelay(node.port))));
const crowd = driver(apiRelays.map(({ port }) => `http://127.0.0.1:${port}`));

const restart = (server) => server.stop().then(server.start);
const FAULTS = {
  'kill an API node': (pick) => pick(cluster.apis).restart(),
  'kill a worker': (pick) => pick(cluster.workers).restart(),
  'restart Redis': async () => restart(await redis.primary()),
  'empty Redis': () => until('a primary to empty', async () => (await redis.call('flushall')) === 'OK'),
  'fail over': () => redis.failOver(),
  'stop SQL': () => restart(sql),
  'cut connections': async () => {
    for (const relay of [sqlRelay, ...apiRelays]) relay.repliesToCut = 5;
    await redis.call('client', 'kill', 'type', 'normal');
  },
};

/** Repeats a request until it has a final answer, as a client does. */
const finalAnswer = (send) =>
  until(
    'a final answer',
    async () => {
      const answer = await send();
      return answer.status < 500 && answer.status !== 404 && answer;
    },
    90_000,
  );

test.each(SEEDS)('a sale sells out through every fault (seed %i)', { timeout: 300_000 }, async (seed) => {
  const random = seededRandom(seed);
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const { id } = await cluster.createSale({ limitPerBuyer: 1, items: SKUS.map((sku) => item({ sku, stock: STOCK })) });
  const sale = crowd.handleOf(id);
  /** The last that each winner was told. */
  const told = new Map();
  let [buyers, answers] = [0, 0];

  // A line waits beside the rush. Its five units are in turns that outlast the run.
  const room = crowd.handleOf((await cluster.createSale({ entry: 'room', stock: 5, room: { turnSeconds: 3000 } })).id);
  const places = new Map();
  async function join(buyer) {
    places.set(buyer, (await finalAnswer(() => room.choose(buyer, [{ sku: 'phone' }]))).body.place);
  }
  const front = ['a', 'b', 'c', 'd', 'e'];
  for (const buyer of front) await join(buyer);
  await room.calledAmong(front, 5);

  async function visit() {
    const [buyer, plan] = [`buyer-${buyers++}`, random()];
    const skus = plan < 0.2 ? SKUS : [pick(SKUS)];
    const results = await Promise.all(
      skus.map((sku) => finalAnswer(() => sale.buy(buyer, { sku, key: `${buyer}-key` }))),
    );
    if (buyers <= 800 && plan < 0.5) await join(buyer);
    answers++;
    for (const { body: order } of results.filter(({ body }) => body.state === 'held')) {
      const settle = plan > 0.9 ? crowd.cancel : plan > 0.6 ? crowd.pay : undefined;
      told.set(order.id, settle ? (await finalAnswer(() => settle(order))).body.state : 'held');
    }
  }

  const order = Object.keys(FAULTS)
    .map((name) => [random(), name])
    .sort(([a], [b]) => a - b);
  for (const [moment, name] of order) {
    const strikeAt = answers + Math.floor(moment * BUYERS_PER_FAULT * 0.7);
    const strike = until('the moment', () => answers >= strikeAt, 90_000).then(() => FAULTS[name](pick));
    await Promise.all([inParallel(BUYERS_PER_FAULT, 16, visit), strike]);
  }
  for (const relay of [sqlRelay, ...apiRelays]) relay.repliesToCut = 0;

  // Every unit must still be for sale: buyers come until none is left.
  const isSoldOut = async () => (await cluster.handleOf(id).counts(15_000)).every(({ available }) => available === 0);
  await until('every unit to be taken', async () => (await isSoldOut()) || !(await inParallel(100, 16, visit)), 60_000);

  const saleKey = process.env.TEST_ENGINE === 'postgres' ? '"saleKey"' : 'saleKey';
  const rows = await query(
    databaseUrl,
    `SELECT o.* FROM orders o JOIN sales s USING (${saleKey}) WHERE s.id = '${id}'`,
  );
  const stored = new Map(rows.map((row) => [`${id}.${row.buyerTag}${row.orderTag}`, row.state]));
  const winners = rows.filter(({ state }) => state === 'held' || state === 'paid');
  expect(countBy(winners.map(({ sku }) => sku))).toEqual({ left: STOCK, right: STOCK });
  expect(new Set(winners.map(({ buyer }) => buyer)).size).toBe(winners.length);
  expect(told.size).toBeGreaterThan(STOCK);
  expect([...told].filter(([orderId, state]) => stored.get(orderId) !== state)).toEqual([]);

  const line = cluster.handleOf(room.id);
  const waiters = [...places.keys()];
  const found = await inParallel(waiters.length, 16, async (index) => (await line.placeOf(waiters[index])).place);
  expect(found).toEqual([...places.values()]);
  expect(found.toSorted((a, b) => a - b)).toEqual(found.map((_place, index) => index + 1));
  expect(found.length).toBeGreaterThan(200);
  for (const buyer of front) expect((await finalAnswer(() => line.buyInTurn(buyer))).body.state).toBe('held');
  expect(await line.counts()).toMatchObject([{ held: 5, setAside: 0 }]);
});
