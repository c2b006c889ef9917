import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { BuyerClient, ShopClient, verifyWebhook } from '../../src/client/index.ts';
import { outcome } from '../support/driver.js';
import { countBy, inParallel, KEYS, tokenOf } from '../support/flashgate.js';
import { useServer, WEBHOOK_SECRET } from '../support/loopback.js';
import { useFlashgate } from '../support/profile.js';

const heard = [];
let reply = () => 204;
const receiver = await useServer(async (request, response) => {
  const event = verifyWebhook(WEBHOOK_SECRET, await text(request), request.headers);
  const found = await flashgate.shop('GET', event.data.id);
  heard.push({ ...event, id: request.headers['webhook-id'], found: found.body });
  response.writeHead(await reply(event)).end();
});
const flashgate = await useFlashgate({ FLASHGATE_WEBHOOK_URL: receiver.url, FLASHGATE_WEBHOOK_SECRET: WEBHOOK_SECRET });
const eventsOf = (sale) => heard.filter(({ data }) => data.sale === sale.id);
const deliveryOf = async (order) =>
  (await flashgate.admin('GET', '/deliveries')).body.deliveries.find((delivery) => delivery.order === order.id);
const distinctTypes = (sale) => countBy(new Map(eventsOf(sale).map(({ id, type }) => [id, type])).values());

test('each change is told once, after it can be read, and a refusal tells nothing', async () => {
  const sale = await flashgate.createSale({ stock: 40, entry: 'pass' });
  const [url] = flashgate.urls;
  const buy = (index) =>
    new BuyerClient({ url, sale: sale.id, token: tokenOf(`buyer-${index}`) }).buy({ sku: 'phone', key: 'key' });
  const results = await inParallel(60, 20, (index) => buy(index).catch((error) => error.code));
  const [first, second] = results.filter((result) => result !== 'sold_out');
  const shop = new ShopClient({ url, key: KEYS.FLASHGATE_SHOP_KEY });
  await inParallel(20, 20, () => shop.pay(first.id, { reference: 'one' }));
  await shop.cancel(second.id);
  await shop.pay(second.id, { reference: 'late' });
  await expect
    .poll(() => distinctTypes(sale))
    .toEqual({ 'order.held': 40, 'order.paid': 1, 'order.cancelled': 1, 'order.refund_due': 1 });
  expect(eventsOf(sale).filter(({ data, found }) => !(found.version >= data.version))).toEqual([]);
  expect(eventsOf(sale).find(({ data }) => data.id === first.id && data.version === 1).data).toEqual(first);
});

test('a failed delivery is logged, retried under the same id, and can be replayed', async () => {
  reply = () => 500;
  const sale = await flashgate.createSale();
  const order = await sale.win('ann');
  const logged = () => deliveryOf(order);
  await expect.poll(logged).toMatchObject({ state: 'retrying', attempts: 2, result: 'HTTP 500' });
  reply = () => 200;
  expect((await flashgate.admin('POST', '/deliveries/replay')).body).toEqual({ replayed: 1 });
  await expect.poll(logged).toMatchObject({ state: 'delivered' });
  expect(Object.values(countBy(eventsOf(sale).map(({ id }) => id)))).toEqual([3]);
});

test('an attempt that fails after a replay does not undo the replay', async () => {
  let answerLate;
  const answers = [500, new Promise((resolve) => (answerLate = resolve))];
  reply = () => answers.shift() ?? 200;
  const sale = await flashgate.createSale();
  const stateOf = async (order) => (await deliveryOf(order))?.state;
  const order = await sale.win('ann');
  await expect.poll(() => eventsOf(sale).length).toBe(2);
  await flashgate.admin('POST', '/deliveries/replay');
  await expect.poll(() => stateOf(order)).toBe('delivered');

  answerLate(500);
  // Attempts are recorded in the order in which they end, so this one shows that the failure has been dealt with.
  const next = await sale.win('bob');
  await expect.poll(() => stateOf(next)).toBe('delivered');
  expect(await stateOf(order)).toBe('delivered');
});

test('a receiver that hangs holds up no purchase, and gets a bounded number of requests', async () => {
  reply = () => new Promise(() => {});
  const sale = await flashgate.createSale({ stock: 300 });
  await inParallel(40, 40, (index) => sale.win(`early-${index}`));
  await expect.poll(() => eventsOf(sale).length).toBe(32);
  expect(countBy(await inParallel(260, 50, (index) => sale.buy(`late-${index}`).then(outcome)))).toEqual({ held: 260 });
  expect(eventsOf(sale).length).toBeLessThanOrEqual(64);
});
