import { expect, test } from 'vitest';
import { inParallel } from '../support/flashgate.js';
import { useFlashgate } from '../support/profile.js';
import { asConsole, cookieIn, hire, invite, newKey, PASSWORD } from '../support/staff.js';
import { placesThatHold } from '../support/stored-text.js';

const flashgate = await useFlashgate({ FLASHGATE_TRUSTED_PROXIES: '127.0.0.1' });
const signIn = (email, password, headers) =>
  asConsole(flashgate, '', 'POST', '/admin/session', { json: { email, password }, headers });
const accept = (invitation, password = PASSWORD) =>
  asConsole(flashgate, '', 'POST', '/admin/invitations', { json: { invitation, password } });
const statusOnEveryNode = (call) => Promise.all(flashgate.urls.map(async (url) => (await call({ url })).status));
const everywhere = (status) => flashgate.urls.map(() => status);
const logged = async (q) => (await flashgate.admin('GET', `/actions?${new URLSearchParams({ q })}`)).body.actions;

test('an invitation works once, even in a race, and nothing secret is stored or logged', async () => {
  const { email, invitation } = await invite(flashgate, 'day shift', 'viewer');
  expect((await signIn(email, PASSWORD)).status).toBe(401);
  expect((await accept(invitation, 'short')).body.detail).toContain('12 to 200');
  expect((await flashgate.call('GET', '/v1/admin/mode', { bearer: invitation })).status).toBe(401);
  const answers = await Promise.all([accept(invitation), accept(invitation)]);
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 404]);

  const session = await signIn(email.toUpperCase(), PASSWORD, { origin: 'https://flash.shop.example' });
  expect(session.headers['set-cookie'][0]).toMatch(/; Max-Age=43200; Path=\/; HttpOnly; Secure; SameSite=Strict$/);
  const { key } = await newKey(flashgate, 'viewer');
  const secrets = new RegExp([invitation, PASSWORD, cookieIn(session).split('=')[1], key].join('|'));
  expect(await placesThatHold(flashgate, secrets)).toEqual([]);
  expect(flashgate.nodes.map((node) => node.process.output).join()).not.toMatch(secrets);
  expect((await flashgate.admin('POST', '/staff', { name: 'other', email, role: 'owner' })).body.code).toBe(
    'name_taken',
  );
});

test('a new role, a new invitation, a removal, a sign-out and a revocation hold on every node', async () => {
  const member = await hire(flashgate, 'late shift', 'manager');
  const readLog = (cookie) => () =>
    statusOnEveryNode((at) => asConsole(flashgate, cookie, 'GET', '/v1/admin/actions', at));
  expect(await readLog(member.cookie)()).toEqual(everywhere(200));
  await flashgate.admin('PATCH', `/staff/${member.id}`, { role: 'support' });
  await expect.poll(readLog(member.cookie)).toEqual(everywhere(403));
  await member.call('DELETE', '/admin/session');
  await expect.poll(readLog(member.cookie)).toEqual(everywhere(401));

  const second = cookieIn(await signIn(member.email, PASSWORD));
  expect(await readLog(second)()).toEqual(everywhere(403));
  const { path } = (await flashgate.admin('POST', `/staff/${member.id}/invitations`)).body;
  await expect.poll(readLog(second)).toEqual(everywhere(401));
  expect((await signIn(member.email, PASSWORD)).status).toBe(401);

  const third = cookieIn(await accept(path.split('/').at(-1)));
  expect(await readLog(third)()).toEqual(everywhere(403));
  await flashgate.admin('DELETE', `/staff/${member.id}`);
  await expect.poll(readLog(third)).toEqual(everywhere(401));

  const { id, key } = await newKey(flashgate, 'viewer');
  const readMetrics = () => statusOnEveryNode((at) => flashgate.call('GET', '/metrics', { bearer: key, ...at }));
  expect(await readMetrics()).toEqual(everywhere(200));
  await flashgate.admin('DELETE', `/keys/${id}`);
  await expect.poll(readMetrics).toEqual(everywhere(401));
});

test('guessing is stopped alike for known and unknown addresses, and a stranger locks nobody out', async () => {
  const { email } = await hire(flashgate, 'target', 'owner');
  for (const address of [email, 'nobody@shop.example']) {
    const statuses = await inParallel(
      11,
      1,
      async () => (await signIn(address, 'a wrong guess', { 'x-forwarded-for': '10.0.0.1' })).status,
    );
    expect(statuses).toEqual([...Array(10).fill(401), 429]);
  }
  expect((await signIn(email, PASSWORD, { 'x-forwarded-for': '10.0.0.2' })).status).toBe(200);
  expect((await flashgate.call('POST', '/admin/session', { json: { email, password: PASSWORD } })).status).toBe(403);
});

test('the log names who really acted and what changed, and the shop is not in it', async () => {
  const sale = await flashgate.createSale();
  const [first, second] = [await sale.win('ann'), await sale.win('bob')];
  const headers = { 'flashgate-operator': 'someone else' };
  await (await hire(flashgate, 'help desk', 'support')).call('POST', `/v1/shop/orders/${first.id}/cancel`, { headers });
  await flashgate.call('POST', `/v1/admin/sales/${sale.id}/pause`, {
    bearer: (await newKey(flashgate, 'manager', 'Cron')).key,
    headers,
  });
  await flashgate.call('POST', `/v1/shop/orders/${second.id}/cancel`, {
    bearer: (await newKey(flashgate, 'shop')).key,
  });

  expect(await logged(sale.id)).toMatchObject([
    { operator: 'Cron', via: 'key' },
    { operator: 'help desk', via: 'staff', changes: [expect.stringContaining('state: held → cancelled')] },
    { via: 'admin_key' },
  ]);
  expect(await logged('CRON')).toHaveLength(2);
  expect((await flashgate.shop('GET', second.id)).body.reason).toBe('cancelled_by_shop');
});

test('paging the log misses nothing, however many actions share a millisecond', async () => {
  await inParallel(230, 30, (index) => flashgate.admin('POST', '/deliveries/replay', { id: `paged-${index}` }));
  const seen = [];
  for (let page = { next: '2100-01-01T00:00:00Z' }; page.next; seen.push(...page.actions)) {
    page = (await flashgate.admin('GET', `/actions?q=paged-&before=${page.next}`)).body;
  }
  expect([seen.length, new Set(seen.map(({ changes }) => changes[0])).size]).toEqual([230, 230]);
});
