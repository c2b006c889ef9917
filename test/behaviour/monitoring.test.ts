import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { verifyWebhook } from '../../src/client/index.ts';
import { http, inParallel, KEYS } from '../support/flashgate.js';
import { useServer, WEBHOOK_SECRET } from '../support/loopback.js';
import { useFlashgate } from '../support/profile.js';

const METRICS_KEY = 'metrics-key-for-tests-0123456789abcdef';
const alerts = [];
let isShopUp = true;
const site = await useServer(async (request, response) => {
  const event = verifyWebhook(WEBHOOK_SECRET, await text(request), request.headers);
  if (request.url === '/alerts') alerts.push(`${event.type} ${event.data.kind}`);
  response.writeHead(request.url === '/alerts' || isShopUp ? 200 : 500).end();
});
const flashgate = await useFlashgate({
  FLASHGATE_METRICS_KEY: METRICS_KEY,
  FLASHGATE_WEBHOOK_URL: `${site.url}/events`,
  FLASHGATE_ALERT_URL: `${site.url}/alerts`,
  FLASHGATE_WEBHOOK_SECRET: WEBHOOK_SECRET,
});
const read = async (path) => (await flashgate.admin('GET', path)).body;

test('the live view and the metrics count every node, and a refusal writes no log line', async () => {
  // A node serves a moment before it logs its start.
  for (const node of flashgate.apis) await expect.poll(() => node.process.output).toContain('Flashgate is listening.');
  const sale = await flashgate.createSale({ stock: 3 });
  for (const buyer of 'abc') await sale.win(buyer);
  const lines = () => flashgate.apis.flatMap((node) => node.process.output.split('\n'));
  const linesBefore = lines();
  await inParallel(200, 10, (index) => sale.buy(`late-${index}`));
  await expect
    .poll(() => read('/live'))
    .toMatchObject({
      nodes: flashgate.nodes.map(() => ({ isUnderPressure: false })),
      purchases: { total: 3 },
      refusals: [{ code: 'sold_out', total: 200 }],
    });
  expect(lines()).toEqual(linesBefore);
  expect((await read(`/sales/${sale.id}/live`)).items).toEqual([
    { sku: 'phone', stock: 3, free: 0, queued: 0, held: 3, sold: 0 },
  ]);

  const scrape = (node, bearer) => http('GET', `${node.url}/metrics`, { bearer });
  const pages = await Promise.all(flashgate.nodes.map(async (node) => (await scrape(node, METRICS_KEY)).text));
  const soldOut = pages.map((page) => Number(/orders",outcome="sold_out"} (\d+)/.exec(page)?.[1] ?? 0));
  expect(soldOut.reduce((sum, count) => sum + count)).toBe(200);
  await expect
    .poll(async () => (await scrape(flashgate.nodes[0], METRICS_KEY)).text)
    .toContain(`flashgate_units{sale="${sale.id}",state="held"} 3`);
  expect((await scrape(flashgate.nodes.at(-1), KEYS.FLASHGATE_SHOP_KEY)).status).toBe(401);
  expect((await flashgate.call('GET', '/v1/admin/live', { bearer: METRICS_KEY })).status).toBe(401);
});

test('the action log says who changed what, and an order has its history', async () => {
  const sale = await flashgate.createSale();
  const headers = { 'flashgate-operator': encodeURIComponent('夜班'), 'x-request-id': 'edit-17' };
  await flashgate.admin('PUT', `/sales/${sale.id}`, { ...sale.document, holdSeconds: 600 }, { headers });
  const order = await sale.win('ann');
  await flashgate.shop('POST', `${order.id}/claim`, { buyer: 'ann', reference: 'cart-1' });
  await flashgate.call('POST', `/v1/shop/orders/${order.id}/pay`, {
    bearer: KEYS.FLASHGATE_ADMIN_KEY,
    json: { reference: 'bank-9' },
  });

  const [payment, edit] = (await read('/actions')).actions;
  expect(payment).toMatchObject({
    request: `POST /v1/shop/orders/${order.id}/pay`,
    changes: [`${order.number} state: held → paid`, `${order.number} paymentReference: - → bank-9`],
  });
  expect(edit).toMatchObject({ operator: '夜班', address: '127.0.0.1', changes: ['holdSeconds: 900 → 600'] });
  expect(flashgate.apis.map((node) => node.process.output).join()).toContain('"requestId":"edit-17"');
  const { history } = await read(`/orders/${order.id}/history`);
  expect(history.map(({ state, by }) => `${state} ${by}`)).toEqual(['held buyer', 'held shop', 'paid operator']);
});

test('orders are found by id, buyer, reference and state, a page at a time', async () => {
  const sale = await flashgate.createSale({ stock: 100 });
  const orders = await inParallel(60, 20, (index) => sale.win(`buyer-${index}`));
  await flashgate.pay(orders[7], 'bank-7');
  const search = (query) => read(`/sales/${sale.id}/orders?${query}`);
  for (const query of [`q=${orders[7].id}`, 'q=buyer-7', 'q=bank-7', 'state=paid']) {
    expect((await search(query)).orders.map(({ id }) => id)).toEqual([orders[7].id]);
  }
  const first = await search('');
  const second = await search(`before=${first.next}`);
  expect([first.orders.length, second.orders.length, second.next]).toEqual([50, 10, undefined]);
});

test('failing deliveries raise an alert, in the live view and at the webhook, until they are replayed', async () => {
  isShopUp = false;
  await (await flashgate.createSale()).win('ann');
  await expect.poll(() => alerts, { timeout: 30_000 }).toContain('alert.firing deliveries');
  await expect.poll(async () => (await read('/live')).alerts).toMatchObject([{ kind: 'deliveries' }]);
  isShopUp = true;
  await flashgate.admin('POST', '/deliveries/replay', {});
  await expect.poll(() => alerts).toEqual(['alert.firing deliveries', 'alert.resolved deliveries']);
});
