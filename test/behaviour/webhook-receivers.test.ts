import { text } from 'node:stream/consumers';
import { beforeEach, expect, test } from 'vitest';
import { verifyWebhook } from '../../src/client/index.ts';
import { http, inParallel, KEYS } from '../support/flashgate.js';
import { useServer, WEBHOOK_SECRET } from '../support/loopback.js';
import { useFlashgate } from '../support/profile.js';

const UNPADDED_SECRET = WEBHOOK_SECRET.replace(/=+$/, '');
const heard = [];
let reply;
const receiver = await useServer(async (request, response) => {
  const event = verifyWebhook(UNPADDED_SECRET, await text(request), request.headers);
  heard.push(event);
  response.writeHead(...(request.headers['user-agent'] ? await reply(event) : [403])).end();
});
const flashgate = await useFlashgate({
  FLASHGATE_WEBHOOK_URL: receiver.url,
  FLASHGATE_WEBHOOK_SECRET: UNPADDED_SECRET,
});
const read = async (path) => (await flashgate.admin('GET', path)).body;
const deliveryOf = (order) => async () =>
  (await read('/deliveries')).deliveries.find((delivery) => delivery.order === order.id);
const alerts = async () => (await read('/live')).alerts.map(({ kind }) => kind);
const replay = () => flashgate.admin('POST', '/deliveries/replay');

beforeEach(async () => {
  reply = () => [204];
  await replay();
  await expect.poll(async () => (await read('/live')).eventBacklogs?.[0].waiting ?? 0).toBe(0);
});

test('a receiver that wants a User-Agent, with a secret that has no padding, gets its event', async () => {
  expect(UNPADDED_SECRET).not.toBe(WEBHOOK_SECRET);
  const order = await (await flashgate.createSale()).win('ann');
  await expect.poll(deliveryOf(order)).toMatchObject({ state: 'delivered' });
});

test('Retry-After is honoured, and retries are spread out', async () => {
  reply = () => [503, { 'retry-after': '1200' }];
  const [sale, start] = [await flashgate.createSale(), Date.now()];
  await inParallel(10, 10, (index) => sale.win(`buyer-${index}`));
  const retrying = async () =>
    (await read('/deliveries?state=retrying')).deliveries.map(({ at }) => Date.parse(at) - start);
  await expect.poll(retrying).toHaveLength(10);
  const waits = await retrying();
  expect(Math.min(...waits)).toBeGreaterThanOrEqual(1_200_000);
  expect(Math.max(...waits) - Math.min(...waits)).toBeGreaterThan(30_000);
});

test('410 pauses delivery and alerts; the alert outlasts a replay that fails, and nothing is lost', async () => {
  reply = () => [410];
  const sale = await flashgate.createSale();
  const first = await sale.win('ann');
  await expect.poll(deliveryOf(first)).toMatchObject({ state: 'paused' });
  const second = await sale.win('bob');
  await expect.poll(alerts).toContain('deliveries');
  await expect.poll(deliveryOf(second)).toMatchObject({ state: 'pending', attempts: 0 });

  reply = () => [500];
  await replay();
  // The second order's retry comes five seconds later, and the alerts are checked every two.
  await expect
    .poll(async () => {
      expect.soft(await alerts()).toContain('deliveries');
      return deliveryOf(second)();
    })
    .toMatchObject({ attempts: 2 });
  await replay();
  expect(await deliveryOf(second)()).toMatchObject({ state: 'retrying' });

  reply = () => [204];
  await expect.poll(async () => (await replay()) && alerts()).toEqual([]);
  for (const order of [first, second]) await expect.poll(deliveryOf(order)).toMatchObject({ state: 'delivered' });
});

test("one sale's backlog shows and alerts, and does not hold up another sale", async () => {
  const [busy, quiet] = [await flashgate.createSale({ stock: 1500 }), await flashgate.createSale()];
  const held = [];
  reply = ({ data }) => (data.sale === busy.id ? new Promise((answer) => held.push(() => answer([204]))) : [204]);
  await inParallel(1500, 200, (index) => busy.send(`buyer-${index}`));
  await busy.counts();
  await flashgate.pay(await quiet.win('ann'));
  const heardOf = (sale) => heard.filter(({ data }) => data.sale === sale.id);
  const letSomeThrough = () => held.splice(0, 8).map((answer) => answer());
  await expect.poll(() => letSomeThrough() && heardOf(quiet).length, { interval: 300 }).toBe(2);
  expect(heardOf(busy).length).toBeLessThan(200);

  const metrics = await http('GET', `${flashgate.urls[0]}/metrics`, { bearer: KEYS.FLASHGATE_ADMIN_KEY });
  expect(Number(/^flashgate_events_waiting{receiver="webhook"} (\d+)/m.exec(metrics.text)?.[1])).toBeGreaterThan(1200);
  await expect
    .poll(async () => letSomeThrough() && alerts(), { interval: 1000, timeout: 50_000 })
    .toContain('event_backlog');
});
