import { expect, test } from 'vitest';
import { inSeconds, item, outcome } from '../support/driver.js';
import { inParallel } from '../support/flashgate.js';
import { useFlashgate } from '../support/profile.js';

const flashgate = await useFlashgate();
const listed = async () => (await flashgate.call('GET', '/v1/sales')).body.sales;

test('the list has the listed sales that are live or to come, the first to open first', async () => {
  const coming = await flashgate.createSale({ listed: true, opensAt: inSeconds(600) });
  const items = [item({ stock: 3, listPrice: '30' }), item({ sku: 'dear', price: '99', stock: 1 })];
  const live = await flashgate.createSale({ listed: true, items });
  for (const hidden of [{}, { listed: true, draft: true }, { listed: true, closesAt: inSeconds(-1) }]) {
    await flashgate.createSale({ name: 'Secret', ...hidden });
  }
  await live.win('ann');
  await expect.poll(listed).toMatchObject([
    { id: live.id, state: 'open', price: '19.90', listPrice: '30.00', hasHigherPrices: true, percentGone: 25 },
    { id: coming.id, state: 'upcoming', percentGone: 0 },
  ]);
  const page = await flashgate.call('GET', '/s/');
  expect(page.headers['cache-control']).toBe('public, max-age=1');
  expect(page.text).not.toContain('Secret');
});

test('a draft is 404 on every public route until it is published, and has a preview', async () => {
  const sale = await flashgate.createSale({ name: 'Unannounced', draft: true, accounts: true, entry: 'room' });
  const { paths } = (await flashgate.call('GET', '/openapi.json')).body;
  const statuses = [];
  for (const [path, methods] of Object.entries(paths).filter(([path]) =>
    /^\/(s|v1\/sales)\/\{sale\}(?!\/$)/.test(path),
  )) {
    const url = path.replace('{sale}', sale.id).replace('{sku}', 'phone');
    for (const method of Object.keys(methods)) {
      const answers = await Promise.all(
        [url, url.replace(sale.id, 'unknown')].map((each) => flashgate.as('ann', method.toUpperCase(), each)),
      );
      expect(answers[0].text, url).toBe(answers[1].text);
      statuses.push(answers[0].status);
    }
  }
  expect(statuses.filter((status) => status === 404).length).toBeGreaterThan(10);

  const { path } = (await flashgate.admin('GET', `/sales/${sale.id}/preview`)).body;
  expect(await flashgate.call('GET', path)).toMatchObject({
    text: expect.stringContaining('<h1>Unannounced</h1>'),
    headers: { 'cache-control': 'no-store' },
  });
  expect((await flashgate.call('GET', `${path}x`)).status).toBe(404);

  await sale.save({ draft: false });
  expect(outcome(await sale.join('ann'))).toBe('waiting');
  expect(outcome(await sale.save({ draft: true }))).toBe('wrong_state');
});

test('a copy is a draft at another time with all its stock, and never replaces a sale', async () => {
  const sale = await flashgate.createSale({ opensAt: '2020-01-01T10:00:00Z', closesAt: '2090-01-01T12:00:00Z' });
  await sale.win('ann');
  const copyTo = (id) => flashgate.admin('POST', `/sales/${sale.id}/copies`, { id, opensAt: '2020-01-02T14:00:00Z' });
  expect((await copyTo('copy')).body).toMatchObject({ draft: true, closesAt: '2090-01-02T16:00:00.000Z' });
  await flashgate.agreeOn('/sales/copy');
  expect(await flashgate.handleOf('copy').counts()).toMatchObject([{ available: 10 }]);
  expect(outcome(await copyTo(sale.id))).toBe('name_taken');
});

test("only a closed sale is archived, and its buyers' orders stay", async () => {
  const sale = await flashgate.createSale();
  await sale.win('ann');
  expect(outcome(await sale.save({ archived: true }))).toBe('wrong_state');
  await sale.save({ archived: true, closesAt: inSeconds(-1) });
  const idsIn = async (query) => (await flashgate.admin('GET', `/sales${query}`)).body.sales.map(({ id }) => id);
  expect(await idsIn('')).not.toContain(sale.id);
  expect(await idsIn('?archived=true')).toEqual([sale.id]);
  expect(await sale.ordersOf('ann')).toHaveLength(1);
});

test("the shop's look reaches the pages, and no edit undoes another unseen", async () => {
  const sale = await flashgate.createSale();
  const save = (look) => flashgate.admin('PUT', '/storefront', look);
  expect((await save({ name: '<b>Shop</b>', accent: '#ffee00', version: 0 })).body.version).toBe(1);
  expect(outcome(await save({ name: 'Other', version: 0 }))).toBe('stale');
  expect(outcome(await save({ accent: 'red;}' }))).toBe('invalid_request');
  expect(outcome(await save({ homeUrl: 'javascript:alert(1)' }))).toBe('invalid_request');
  await expect
    .poll(async () => (await flashgate.call('GET', `/s/${sale.id}`)).text)
    .toMatch(/--fill:#ffee00;.*&lt;b>Shop/s);
});

test('only the embedded page may be framed', async () => {
  const sale = await flashgate.createSale();
  const policyOf = async (path) => (await flashgate.call('GET', path)).headers['content-security-policy'];
  expect(await policyOf(`/s/${sale.id}`)).toMatch(/frame-ancestors 'none'$/);
  expect(await policyOf(`/s/${sale.id}/embed`)).toMatch(/frame-ancestors \*$/);
});

test('a crowd is asked to poll less often', async () => {
  const sale = await flashgate.createSale({ opensAt: inSeconds(600) });
  expect(await sale.status()).toMatchObject({ isCrowded: false, pollAfterSeconds: 2 });
  const [url] = flashgate.urls;
  await inParallel(2001, 50, (index) => flashgate.as(`buyer-${index}`, 'GET', `${sale.path}/orders`, { url }));
  await expect.poll(sale.status).toMatchObject({ isCrowded: true, pollAfterSeconds: 15 });
});

test('a search finds part of a buyer, an id or a reference in any letter case, and has no wildcards', async () => {
  const sale = await flashgate.createSale();
  const [anna, percent] = [await sale.win('anna.Ärger@example.com'), await sale.win('100%')];
  await flashgate.pay(percent, 'Bank-0042');
  const find = async (text) =>
    (await flashgate.admin('GET', `/sales/${sale.id}/orders?q=${encodeURIComponent(text)}`)).body.orders.map(
      ({ id }) => id,
    );
  for (const text of ['Anna', 'Ärger', anna.id, anna.id.slice(-20, -10), anna.id.slice(0, -5), anna.number]) {
    expect(await find(text), text).toEqual([anna.id]);
  }
  for (const text of ['%', 'bank-00']) expect(await find(text), text).toEqual([percent.id]);
  expect(await find('_')).toEqual([]);
});
