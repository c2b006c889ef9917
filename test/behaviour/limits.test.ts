import { expect, test } from 'vitest';
import { outcome } from '../support/driver.js';
import { countBy, inParallel } from '../support/flashgate.js';
import { useFlashgate } from '../support/profile.js';

const flashgate = await useFlashgate(
  { FLASHGATE_TRUSTED_PROXIES: '127.0.0.1, 192.168.0.0/16', FLASHGATE_MAX_LAG_MS: 60_000 },
  { guards: 'default' },
);
const from = (address) => ({ headers: { 'x-forwarded-for': address } });
const perMinute = (on, per, limit) => ({ on, per, algorithm: 'sliding_window', limit, windowSeconds: 60 });

test('the default rules stop a buyer who hammers, and make them a suspect', async () => {
  const sale = await flashgate.createSale({ challenge: 'suspicious', entry: 'pass' });
  const answers = await inParallel(200, 50, () => sale.pass('bot', from('10.0.0.1')));
  expect(answers.find(({ status }) => status === 429)).toMatchObject({
    headers: { 'retry-after': '1' },
    body: { code: 'rate_limited', detail: expect.stringContaining('passes per buyer') },
  });
  await expect.poll(async () => outcome(await sale.pass('bot', from('10.0.0.2')))).toBe('challenge_required');
  expect((await sale.pass('ann', from('10.0.0.3'))).status).toBe(201);
});

test.each([
  ['a forged leftmost entry', (index) => `1.1.1.${index}, 10.1.0.1, 192.168.4.4`],
  ['another address in the same /64', (index) => `2001:db8:0:1::${index}`],
  ['another port', (index) => `10.1.0.2:${4000 + index}`],
])('%s does not escape a limit, on any node', async (_name, addressOf) => {
  await flashgate.setRules([perMinute('orders', 'ip', 5)]);
  const sale = await flashgate.createSale();
  const outcomes = await inParallel(6, 1, (index) => sale.buy(`buyer-${index}`, from(addressOf(index))).then(outcome));
  expect(outcomes).toEqual([...Array(5).fill('held'), 'rate_limited']);
  expect(outcome(await sale.buy('neighbour', from('2001:db8:0:2::1')))).toBe('held');
});

test('concurrency permits come back, and a leaky bucket lets its queue through', async () => {
  const sale = await flashgate.createSale({ stock: 100 });
  await flashgate.setRules([{ on: 'orders', per: 'item', algorithm: 'concurrency', limit: 2, windowSeconds: 600 }]);
  for (let index = 0; index < 10; index++) await expect.poll(() => sale.buy(`one-${index}`).then(outcome)).toBe('held');
  await flashgate.setRules([{ on: 'orders', per: 'all', algorithm: 'leaky_bucket', limit: 10 }]);
  expect(countBy(await inParallel(10, 10, (index) => sale.buy(`two-${index}`).then(outcome)))).toEqual({ held: 10 });
});

test('with every buyer limit saturated and only essential work allowed, the shop and the operator get through', async () => {
  await flashgate.setRules([]);
  const sale = await flashgate.createSale({ accounts: true });
  const order = await sale.win('ann');
  await flashgate.setRules(['orders', 'passes', 'room', 'accounts', 'reads'].map((on) => perMinute(on, 'all', 1)));
  await flashgate.admin('PUT', '/mode', { essentialOnly: true });
  await flashgate.agreeOn('/mode');
  await Promise.all([sale.send('bob'), sale.status()]);
  expect([outcome(await sale.send('cat')), (await sale.status()).code]).toEqual(['rate_limited', 'rate_limited']);
  expect(
    outcome(await flashgate.call('POST', `${sale.path}/accounts`, { json: { name: 'a', password: '12345678' } })),
  ).toBe('overloaded');
  expect(outcome(await flashgate.pay(order))).toBe('paid');
  expect((await flashgate.call('GET', '/readyz')).status).toBe(200);
  expect(await sale.counts()).toMatchObject([{ sold: 1 }]);
});

test.each([
  [{ limit: 0 }, 'rules[0].limit'],
  [{ algorithm: 'magic' }, 'rules[0].algorithm'],
  [{ burst: 3 }, 'rules[0].burst'],
  [{ limit: 20_000 }, 'at most 10000'],
])('the rule %j is refused, and the rules stay', async (fields, cause) => {
  const before = (await flashgate.admin('GET', '/rules')).body;
  expect(
    (await flashgate.admin('PUT', '/rules', { rules: [{ ...perMinute('orders', 'ip', 5), ...fields }] })).body.detail,
  ).toContain(cause);
  expect((await flashgate.admin('GET', '/rules')).body).toEqual(before);
});
