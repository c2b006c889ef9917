import { once } from 'node:events';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { item } from '../support/driver.js';
import { KEYS, tokenOf } from '../support/flashgate.js';
import { useFlashgate } from '../support/profile.js';

const flashgate = await useFlashgate();
const sale = await flashgate.createSale({ items: [item({ stock: 100, limitPerBuyer: 9 })] });
const ORDERS = `${sale.path}/items/phone/orders`;
const LAST = 'GET /healthz HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n';

const head = (line, bearer, ...more) =>
  [`${line} HTTP/1.1`, 'Host: x', `Authorization: Bearer ${bearer}`, 'Idempotency-Key: k', ...more, '', ''].join(
    '\r\n',
  );
const whole = (line, bearer, body) => head(line, bearer, `Content-Length: ${body.length}`) + body;
const inChunks = (line, bearer, chunks, trailer = '') =>
  `${head(line, bearer, 'Transfer-Encoding: chunked')}${chunks.map((chunk) => `${chunk.length.toString(16)}\r\n${chunk}\r\n`).join('')}0\r\n${trailer}\r\n`;

/** Sends each part once the one before has drawn bytes. Gives the answers, without that to the closing request. */
async function converse(...parts) {
  const socket = connect(flashgate.apis[0].port, '127.0.0.1');
  for (const part of parts.slice(0, -1)) {
    socket.write(part);
    await once(socket, 'readable');
  }
  socket.write(parts.at(-1) + LAST);
  const answers = (await text(socket)).split(/HTTP\/1\.1 (?=\d{3} )/).slice(1);
  expect(answers.pop()).toMatch(/^200 .*"ok"/s);
  return answers;
}
const order = (buyer, quantity) =>
  expect.stringMatching(new RegExp(`^20[12] .*"${buyer}","quantity":${quantity},`, 's'));
const status = (code) => expect.stringMatching(new RegExp(`^${code} `));

test('requests sent in one piece are answered in order, each from its own body', async () => {
  const requests = [
    whole(`POST ${ORDERS}`, tokenOf('ann'), '{"quantity":2}'),
    whole(`POST ${sale.path}/items/none/orders`, tokenOf('ann'), '{"quantity":7}'),
    head(`HEAD ${sale.path}`, ''),
    inChunks(`POST ${ORDERS}`, tokenOf('bob'), ['{"quan', 'tity":', '3}']),
    head(`POST ${ORDERS}`, tokenOf('cat')),
  ];
  expect(await converse(requests.join(''))).toEqual([
    order('ann', 2),
    status(404),
    expect.stringMatching(/^200 .*\r\n\r\n$/s),
    order('bob', 3),
    order('cat', 1),
  ]);
});

test('a body may follow its headers later', async () => {
  const start = head(`POST ${ORDERS}`, tokenOf('dan'), 'Content-Length: 14', 'Expect: 100-continue');
  expect(await converse(start, '{"quantity":4}')).toEqual([status(100), order('dan', 4)]);
});

test('a body that comes after its refusal is never read as a request', async () => {
  const hidden = whole(`POST ${ORDERS}`, tokenOf('eve'), '{}').padEnd(300_000);
  const start = head(`POST ${sale.path}/items/none/orders`, '', `Content-Length: ${hidden.length}`);
  expect(await converse(start, hidden)).toEqual([status(404)]);
  expect(await sale.ordersOf('eve')).toEqual([]);
});

test("a refused request's trailers do not reach the next on its connection", async () => {
  const trailer = `Authorization: Bearer ${tokenOf('fay')}\r\n`;
  const refused = inChunks(`POST ${sale.path}/items/none/orders`, '', ['{}'], trailer);
  const next = whole(`POST ${ORDERS}`, tokenOf('gus'), '{}');
  expect(await converse(refused.slice(0, -trailer.length - 5), refused.slice(-trailer.length - 5) + next)).toEqual([
    status(404),
    order('gus', 1),
  ]);
});

test('a large body in many chunks reaches an admin route whole', async () => {
  const items = Array.from({ length: 1500 }, (_, index) => item({ sku: `item-${index}` }));
  const chunks = JSON.stringify({ ...sale.document, items }).match(/.{1,5000}/g);
  const [answer] = await converse(inChunks('PUT /v1/admin/sales/large', KEYS.FLASHGATE_ADMIN_KEY, chunks));
  expect(answer).toMatch(/^201 .*"item-1499"/s);
});
