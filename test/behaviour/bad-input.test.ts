import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { afterAll, expect, test } from 'vitest';
import { inSeconds, item, saleDocument } from '../support/driver.js';
import { jwt } from '../support/flashgate.js';
import { useFlashgate } from '../support/profile.js';

const flashgate = await useFlashgate({ FLASHGATE_CORS_ORIGINS: 'https://shop.example' });
const sale = await flashgate.createSale();
afterAll(async () => expect(await sale.counts()).toMatchObject([{ stock: 10, available: 10 }]));

function expectProblem(answer, status, code, cause) {
  expect(answer).toMatchObject({ status, body: { status, code, detail: expect.stringContaining(cause) } });
  expect(answer.headers).toMatchObject({ 'content-type': 'application/problem+json', 'cache-control': 'no-store' });
}

test.each([-5, 0, 1.5, 1e21, null, '1', true])('quantity %j is refused', async (quantity) => {
  expectProblem(await sale.send('ann', { quantity }), 400, 'invalid_request', 'quantity must be a whole number');
});

test.each([
  ['malformed JSON', { json: undefined, body: '{"quantity":' }, 400, 'invalid_request', 'not valid JSON'],
  ['a body that is no object', { json: [1] }, 400, 'invalid_request', 'The body'],
  ['an unknown field', { json: { quantity: 1, price: '0.01' } }, 400, 'invalid_request', 'price is not a known field'],
  ['an oversized body', { json: { quantity: 'x'.repeat(20_000) } }, 413, 'too_large', '4096 bytes'],
  ['a key with a space', { key: 'a b' }, 400, 'invalid_request', 'Idempotency-Key'],
  ['a long key', { key: 'k'.repeat(129) }, 400, 'invalid_request', 'Idempotency-Key'],
  ['an unknown item', { sku: 'Phone' }, 404, 'not_found', 'item'],
  ['no token', { bearer: undefined }, 401, 'unauthenticated', 'Authorization'],
  ['an expired token', { bearer: jwt({ sub: 'ann', exp: 1 }) }, 401, 'unauthenticated', 'expired'],
  ['a token with no exp', { bearer: jwt({ sub: 'ann' }) }, 401, 'unauthenticated', 'exp'],
  ['a numeric sub', { bearer: jwt({ sub: 7, exp: 9e9 }) }, 401, 'unauthenticated', 'sub'],
  ['a sub with a control character', { bearer: jwt({ sub: 'a\n', exp: 9e9 }) }, 401, 'unauthenticated', 'sub'],
  ['a sub with half a character', { bearer: jwt({ sub: '\ud800', exp: 9e9 }) }, 401, 'unauthenticated', 'sub'],
  ['a wrong signature', { bearer: jwt({ sub: 'ann', exp: 9e9 }, 'other') }, 401, 'unauthenticated', 'signed'],
])('a purchase with %s names the cause', async (_name, options, status, code, cause) => {
  expectProblem(await sale.send('ann', options), status, code, cause);
});

test.each([
  [{ closesAt: inSeconds(-600) }, 'closesAt must be later than opensAt'],
  [{ opensAt: '2027-01-01T00:00:00' }, 'opensAt must be a date and a time with the offset of their zone'],
  [{ opensAt: '2020-02-30T00:00:00Z' }, 'opensAt "2020-02-30T00:00:00Z" is not a real time'],
  [{ items: [item(), item()] }, 'items[1].sku "phone" is a duplicate'],
  [{ items: [item({ price: '1.999' })] }, 'items[0].price "1.999" has more'],
  [{ items: [item({ price: 1.5 })] }, 'items[0].price must be a decimal string'],
  [{ items: [item({ colour: 'red' })] }, 'items[0].colour is not a known field'],
  [{ currency: 'JPY' }, "the currency's 0 decimals"],
  [{ currency: 'ABC' }, 'currency "ABC"'],
  [{ checkoutUrl: 'javascript:alert(1)' }, 'checkoutUrl must be an http or https URL'],
  [{ name: undefined }, 'name is required'],
  [{ entry: 'queue' }, 'entry must be one of direct, pass, room'],
  [{ id: 'other' }, 'id "other"'],
])('an impossible sale is refused: %j', async (fields, cause) => {
  expectProblem(await flashgate.admin('PUT', '/sales/impossible', saleDocument(fields)), 400, 'invalid_request', cause);
  expect((await flashgate.call('GET', '/v1/sales/impossible')).status).toBe(404);
});

test('broken URLs and unknown routes get problem documents', async () => {
  expectProblem(await flashgate.call('GET', '/v1/sales/%E0%A4/status'), 400, 'invalid_request', 'URL');
  expectProblem(await flashgate.call('GET', '/v1/sales/%E0%A4'), 400, 'invalid_request', 'URL');
  expectProblem(await flashgate.call('GET', '/v2/anything'), 404, 'not_found', 'route');
});

test('slow clients and broken HTTP are refused and dropped', async () => {
  const head = `POST ${sale.path}/items/phone/orders HTTP/1.1\r\nHost: x\r\nIdempotency-Key: k\r\n`;
  const answers = [head, `${head}Content-Length: 14\r\n\r\n{"qu`, 'NONSENSE\r\n\r\n'].map((start) => {
    const socket = connect(flashgate.apis[0].port, '127.0.0.1');
    socket.write(start);
    return text(socket);
  });
  const [slow, broken] = [expect.stringMatching(/ 408 .*too_slow/s), expect.stringMatching(/ 400 .*invalid_request/s)];
  expect(await Promise.all(answers)).toEqual([slow, slow, broken]);
});

test('only the named origins may call the buyer routes from a page', async () => {
  const allowedBy = async (method, path, origin) =>
    (await flashgate.call(method, path, { headers: { origin } })).headers['access-control-allow-origin'];
  expect(await allowedBy('OPTIONS', `${sale.path}/items/phone/orders`, 'https://shop.example')).toBe(
    'https://shop.example',
  );
  expect(await allowedBy('GET', '/v1/time', 'https://shop.example')).toBe('https://shop.example');
  expect(await allowedBy('GET', `${sale.path}/status`, 'https://other.example')).toBeUndefined();
  expect(await allowedBy('OPTIONS', `/v1/admin/sales/${sale.id}`, 'https://shop.example')).toBeUndefined();
});

test('public reads are cacheable and keep the stock to themselves', async () => {
  const [document, status] = await Promise.all([
    flashgate.call('GET', sale.path),
    flashgate.call('GET', `${sale.path}/status`),
  ]);
  expect([document, status].map(({ headers }) => headers['cache-control'])).toEqual([
    'public, max-age=1',
    'public, max-age=1',
  ]);
  expect(document.body.items).toEqual([{ sku: 'phone', name: 'Phone', price: '19.90', limitPerBuyer: 1 }]);
  expect((await flashgate.call('GET', '/v1/time')).headers['cache-control']).toBe('no-store');
});
