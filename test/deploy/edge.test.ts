import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startCluster } from '../support/deployment.js';
import { driver, item, outcome } from '../support/driver.js';
import { cli, countBy, http, inParallel, KEYS } from '../support/flashgate.js';
import { startNginx } from '../support/nginx.js';
import { until } from '../support/processes.js';
import { use } from '../support/profile.js';

const cluster = await use(
  startCluster({ workers: 1, guards: 'default', env: { FLASHGATE_TRUSTED_PROXIES: '127.0.0.1' } }),
);
const nginx = await use(startNginx(cluster.apis));
const edge = driver([nginx.url]);
const from = (address) => ({ headers: { 'x-forwarded-for': address } });

/** How many requests for a route have reached the nodes. */
async function reached(route) {
  const pages = await Promise.all(
    cluster.urls.map((url) => http('GET', `${url}/metrics`, { bearer: KEYS.FLASHGATE_ADMIN_KEY })),
  );
  const lines = pages
    .flatMap(({ text }) => text.split('\n'))
    .filter((line) => line.startsWith('flashgate_requests_total') && line.includes(route));
  return lines.reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
}

test('public reads are cached and stay fresh; personal ones are never shared', async () => {
  const sale = edge.handleOf((await cluster.createSale({ stock: 2 })).id);
  expect(countBy(await inParallel(2000, 50, async () => (await sale.status()).state))).toEqual({ open: 2000 });
  expect(await reached('/status')).toBeLessThan(20);
  for (const buyer of ['ann', 'bob']) await sale.win(buyer);
  for (const buyer of ['ann', 'bob']) expect(await sale.ordersOf(buyer)).toMatchObject([{ buyer }]);
  await expect.poll(async () => (await sale.status()).items[0].state).toBe('all_held');

  await cli(['publish', sale.id, '--out', `${nginx.folder}/flashgate/${sale.id}`, '--url', nginx.url], KEYS);
  for (const path of [`/s/${sale.id}`, `/drops/${sale.id}/`])
    expect((await edge.call('GET', path)).text).toContain('Test sale');
});

test("the edge refuses passes to a sold-out sale, lets a winner's retry through, and lapses when stock returns", async () => {
  const sale = edge.handleOf((await cluster.createSale({ stock: 1, entry: 'pass' })).id);
  const order = await sale.win('ann', { key: 'k', bearer: (await sale.pass('ann')).body.pass });
  let buyers = 0;
  const ask = async () =>
    (await sale.pass(`late-${buyers++}`, from(`10.1.${buyers >> 8}.${buyers & 255}`))).body.code ?? 'pass';
  await expect.poll(ask).toBe('sold_out');
  const before = await reached('/passes');
  expect(countBy(await inParallel(3000, 50, ask)).sold_out).toBeGreaterThan(2700);
  expect((await reached('/passes')) - before).toBeLessThan(300);
  expect((await sale.buy('ann', { key: 'k' })).body.id).toBe(order.id);

  await edge.cancel(order);
  await expect.poll(async () => countBy(await inParallel(20, 20, ask))).toEqual({ pass: 20 });
});

test("one address meets the coarse limit, which spares the shop; the operator's routes are closed to it", async () => {
  const order = await (await cluster.createSale()).win('ann');
  const crowd = from('10.9.9.9');
  const flood = await inParallel(4000, 100, () => edge.call('GET', '/v1/time', crowd));
  expect(flood.find(({ status }) => status === 429)).toMatchObject({
    body: { code: 'rate_limited' },
    headers: { 'retry-after': '1' },
  });
  const reads = await inParallel(
    1500,
    100,
    async () =>
      (await edge.call('GET', `/v1/shop/orders/${order.id}`, { ...crowd, bearer: KEYS.FLASHGATE_SHOP_KEY })).status,
  );
  expect(countBy(reads)).toEqual({ 200: 1500 });
  for (const path of ['/admin', '/v1/admin/rules', '/v1/%61dmin/rules', '/metrics']) {
    expect((await edge.call('GET', path, { ...crowd, bearer: KEYS.FLASHGATE_ADMIN_KEY })).status).toBe(403);
  }
  expect((await edge.admin('GET', '/rules')).status).toBe(200);
});

test('a rehearsal through the edge passes while an API node is stopped and started again', async () => {
  const before = await reached('/room');
  const running = cli(
    ['rehearse', '--url', nginx.url, ...'--buyers 500 --stock 100 --rush-seconds 3 --max-seconds 12'.split(' ')],
    KEYS,
  );
  await until('the crowd to be in the room', async () => (await reached('/room')) > before + 450);
  await cluster.apis[0].stop('SIGKILL');
  await cluster.apis[0].start();
  const { code, output } = await running;
  expect(code, output).toBe(0);
});

test('the firewall lets ordinary journeys through, stops an injection, and logs no token', async ({
  onTestFinished,
}) => {
  const guarded = await startNginx(cluster.apis, { waf: true, edit: (text) => text.replace(' crit;', ' info;') });
  onTestFinished(guarded.stop);
  const through = driver([guarded.url]);
  const sale = await through.createSale({
    accounts: true,
    description: "Don't <miss> it; select yours",
    items: [item({ sku: '黑色 42' })],
  });
  expect((await sale.upload('POST', 'items.csv', 'sku,name,price,stock\nb,B,1,1')).status).toBe(200);
  expect((await through.admin('DELETE', '/block-list')).status).toBe(200);
  await cluster.agreeOn(`/sales/${sale.id}`);
  const account = { name: "o'brien@example.com", password: "' or 1=1 -- <script>" };
  const { token } = (await through.call('POST', `${sale.path}/accounts`, { json: account })).body;
  expect(outcome(await sale.send('', { bearer: token, sku: '黑色 42' }))).toBe('queued');
  const order = await sale.win('ann', { sku: 'b' });
  expect(outcome(await through.cancel(order))).toBe('cancelled');
  expect((await through.call('GET', `/s/${sale.id}`)).status).toBe(200);
  const rehearsal = await cli(
    ['rehearse', '--url', guarded.url, ...'--buyers 30 --stock 10 --rush-seconds 1 --max-seconds 3'.split(' ')],
    KEYS,
  );
  expect([rehearsal.code, rehearsal.stdout.includes('http_403')]).toEqual([0, false]);

  const injection = `/v1/time?q=${encodeURIComponent("' union select password from accounts --")}`;
  expect((await through.call('GET', injection, { bearer: token })).status).toBe(403);
  const log = readFileSync(`${guarded.folder}/error.log`, 'utf8');
  expect([log.includes('ModSecurity'), log.includes(token)]).toEqual([true, false]);
});
