import { expect, test } from 'vitest';
import { BuyerClient } from '../../src/client/buyer.ts';
import { inSeconds, outcome, saleDocument } from '../support/driver.js';
import { use, useFlashgate } from '../support/profile.js';
import { startAlipay } from '../support/providers/alipay.js';
import { startWeChat } from '../support/providers/wechat.js';
import { useTexts } from '../support/texts.js';

const [texts, wechat, alipay] = await Promise.all([useTexts('aliyun'), use(startWeChat()), use(startAlipay())]);
const flashgate = await useFlashgate({
  ...texts.env,
  ...wechat.env,
  ...alipay.env,
  FLASHGATE_PUBLIC_URL: 'http://127.0.0.1:1',
});
const BY_PHONE = { name: '每日秒杀', accounts: true, signInWith: ['phone', 'wechat'] };
const post = (sale, route, json) => flashgate.call('POST', `${sale.path}/${route}`, { json });
const alerts = async () =>
  (await flashgate.admin('GET', '/live')).body.alerts.map(({ kind, subject }) => `${kind} ${subject}`);

async function allow(perDay = 1000) {
  await flashgate.admin('PUT', '/texts', { countries: ['cn'], perDay });
  await flashgate.agreeOn('/texts');
}

async function signIn(sale, number) {
  expect((await post(sale, 'sign-in-codes', { phone: number })).status).toBe(202);
  const { token, buyer } = (await post(sale, 'verified-sessions', { phone: number, code: await texts.codeFor(number) }))
    .body;
  return { bearer: token, buyer };
}

test('nothing is sent until the owner has named countries, and then only to their mobile numbers', async () => {
  expect((await flashgate.admin('PUT', '/sales/early', saleDocument(BY_PHONE))).body.detail).toContain('countries');
  await allow();
  const [sale, byMail] = [await flashgate.createSale(BY_PHONE), await flashgate.createSale({ accounts: true })];
  for (const phone of ['+44 7911 123456', '010 6552 9988', '138', '+882 1234 5678'])
    expect(outcome(await post(sale, 'sign-in-codes', { phone })), phone).toBe('invalid_request');
  expect([outcome(await post(byMail, 'sign-in-codes', { phone: '13800138000' })), texts.sent]).toEqual([
    'wrong_state',
    [],
  ]);
  expect((await flashgate.admin('POST', '/texts/tests', { phone: '139 0000 0001' })).body.isSent).toBe(true);
});

test('one number is one person however it is spelt, hears of a win, and is erased by any spelling', async () => {
  const sale = await flashgate.createSale({ ...BY_PHONE, entry: 'pass' });
  const isNew = async (phone) => (await post(sale, 'sign-in-codes', { phone })).body.isNew;
  expect([await isNew('１３８ 0013-8000'), await isNew('0086 13800138000')]).toEqual([true, false]);
  const { bearer, buyer } = await signIn(sale, '+8613800138000');
  expect(buyer).toBe('flashgate-account:+8613800138000');
  const order = await new BuyerClient({ url: flashgate.urls[0], sale: sale.id, token: bearer }).buy({
    sku: 'phone',
    key: 'k',
  });
  expect(await texts.next('+8613800138000', /抢到了/)).toContain('每日秒杀');
  await flashgate.pay(order);
  expect((await flashgate.admin('DELETE', `/buyers/${encodeURIComponent('138 0013 8000')}`)).status).toBe(200);
  expect((await flashgate.admin('GET', '/messages')).text).not.toContain('13800138000');
  expect((await flashgate.shop('GET', order.id)).body.buyer).toBe('');
});

test('lists know a number in any spelling, and a password does not pass for a number', async () => {
  const sale = await flashgate.createSale(BY_PHONE);
  const [ann, bob] = [await signIn(sale, '+8613800138001'), await signIn(sale, '+8613800138002')];
  const impostor = (await post(sale, 'accounts', { name: '13800138001', password: 'a long password' })).body.token;
  await sale.upload('PUT', 'allow-list', '手机号\n138-0013-8001\n+86 138 0013 8003');
  await expect.poll(async () => outcome(await sale.buy('', bob))).toBe('not_eligible');
  expect([outcome(await sale.buy('', { bearer: impostor })), outcome(await sale.buy('', ann))]).toEqual([
    'verification_required',
    'held',
  ]);
  expect((await flashgate.admin('GET', `/sales/${sale.id}/allow-list/13800138003`)).body.listed).toBe(true);
});

test('a script pays for each text with a challenge, and a reminder comes by text', async () => {
  const sale = await flashgate.createSale({ ...BY_PHONE, challenge: 'suspicious', opensAt: inSeconds(3000) });
  const phone = '138 0013 8004';
  expect(outcome(await post(sale, 'sign-in-codes', { phone }))).toBe('challenge_required');
  const client = new BuyerClient({ url: flashgate.urls[0], sale: sale.id });
  await client.askForCode({ phone });
  const { token } = await client.logInWithCode({ phone }, await texts.codeFor('+8613800138004'));
  await flashgate.call('POST', `${sale.path}/reminder`, { bearer: token });
  await sale.save({ opensAt: inSeconds(600) });
  await texts.next('+8613800138004', /提醒/);
});

test('a provider that fails holds up no sale and loses no message', async () => {
  const sale = await flashgate.createSale(BY_PHONE);
  const ann = await signIn(sale, '+8613800138005');
  texts.fault = 'isv.AMOUNT_NOT_ENOUGH';
  expect(outcome(await sale.buy('', ann))).toBe('held');
  await expect.poll(alerts).toContain('texts ');
  texts.fault = undefined;
  await texts.next('+8613800138005', /抢到了/);
});

test("codes stop before the day's budget does, with an alert, and a winner still hears", async () => {
  const sale = await flashgate.createSale(BY_PHONE);
  const ann = await signIn(sale, '+8613800138006');
  await allow((await flashgate.admin('GET', '/texts')).body.sentToday + 1);
  expect(outcome(await post(sale, 'sign-in-codes', { phone: '13800138007' }))).toBe('wrong_state');
  await expect.poll(alerts).toContain('texts budget');
  await sale.buy('', ann);
  await texts.next('+8613800138006', /抢到了/);
  expect((await flashgate.admin('POST', '/texts/tests', { phone: '13800138007' })).body).toMatchObject({
    isSent: false,
    result: expect.stringContaining('budget'),
  });
});

test("WeChat's code signs in, and a link to an order opens that order alone", async () => {
  const sale = await flashgate.createSale({
    ...BY_PHONE,
    payWith: ['alipay'],
    items: [{ sku: 'phone', name: 'Phone', price: '5', stock: 5, limitPerBuyer: 2 }],
  });
  expect(outcome(await post(sale, 'wechat-sessions', { code: 'made-up' }))).toBe('invalid_request');
  const { token: bearer, buyer } = (await post(sale, 'wechat-sessions', { code: 'one-time' })).body;
  expect(
    outcome(
      await post(sale, 'accounts', { name: buyer.replace('flashgate-account:', ''), password: 'a long password' }),
    ),
  ).toBe('name_taken');
  const [order, other] = [await sale.win('', { bearer }), await sale.win('', { bearer })];
  const link = (await flashgate.call('POST', `/v1/orders/${order.id}/links`, { bearer })).body.token;
  const withLink = (method, path, json) => flashgate.call(method, path, { bearer: link, json });
  expect((await withLink('GET', `/v1/orders/${order.id}`)).body).toMatchObject({ state: 'held', buyer: '' });
  expect((await withLink('POST', `/v1/orders/${order.id}/payments`, { provider: 'alipay' })).status).toBe(200);
  const closed = [
    `GET /v1/orders/${other.id}`,
    'GET /v1/me',
    `GET ${sale.path}/orders`,
    ...['GET details', 'POST cancel', 'POST links'].map((route) => route.replace(' ', ` /v1/orders/${order.id}/`)),
  ];
  for (const route of closed) expect((await withLink(...route.split(' '))).status, route).toBe(401);
});
