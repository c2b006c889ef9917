import { expect, test } from 'vitest';
import { inSeconds, item, outcome } from '../support/driver.js';
import { countBy, inParallel, tokenOf } from '../support/flashgate.js';
import { useFlashgate } from '../support/profile.js';

const flashgate = await useFlashgate();
const all = async (count, task) => countBy((await inParallel(count, count, task)).map(outcome));

test('200 buyers at once for one unit make one order', async () => {
  const sale = await flashgate.createSale({ stock: 1 });
  expect(await all(200, (index) => sale.buy(`buyer-${index}`))).toEqual({ held: 1, sold_out: 199 });
  expect(await sale.counts()).toEqual([{ sku: 'phone', stock: 1, available: 0, held: 1, sold: 0, queued: 0 }]);
});

test('one buyer with 50 keys takes one unit and strands none', async () => {
  const sale = await flashgate.createSale();
  expect(await all(50, () => sale.buy('ann'))).toEqual({ held: 1, limit_reached: 49 });
  expect(await sale.counts()).toMatchObject([{ available: 9, held: 1 }]);
});

test('a sale limit of one holds across eight sizes', async () => {
  const items = Array.from({ length: 8 }, (_, size) => item({ sku: `size ${size}/鞋` }));
  const sale = await flashgate.createSale({ limitPerBuyer: 1, items });
  expect(await all(8, (size) => sale.buy('ann', { sku: items[size].sku }))).toEqual({ held: 1, limit_reached: 7 });
  expect((await sale.counts()).filter(({ held }) => held > 0)).toHaveLength(1);
});

test('a double click makes one order', async () => {
  const sale = await flashgate.createSale({ items: [item({ limitPerBuyer: 5 })] });
  const answers = await inParallel(20, 20, () => sale.buy('ann', { key: 'once', quantity: 2 }));
  expect(new Set(answers.map(({ body }) => body.id)).size).toBe(1);
  expect(countBy(answers.map(({ firstStatus }) => firstStatus))[200]).toBe(19);
  expect(answers[0].body).toMatchObject({
    sale: sale.id,
    buyer: 'ann',
    quantity: 2,
    unitPrice: '19.90',
    total: '39.80',
    version: 1,
  });
  expect(await sale.send('ann', { key: 'once', quantity: 3 })).toMatchObject({
    status: 422,
    body: { code: 'idempotency_conflict' },
  });
  expect(await sale.counts()).toMatchObject([{ held: 2 }]);
});

test("sold out is answered before the token is read, yet a winner's retry gets its order, also when paused or closed", async () => {
  const sale = await flashgate.createSale({ stock: 1 });
  const order = await sale.win('ann', { key: 'mine' });
  for (const url of flashgate.urls) {
    await expect
      .poll(() =>
        sale
          .send('bob', { url })
          .then(() => sale.send('bob', { url, bearer: 'junk' }))
          .then(outcome),
      )
      .toBe('sold_out');
    expect(await sale.send('ann', { key: 'mine', url })).toMatchObject({ status: 200, body: order });
    expect(outcome(await sale.send('bob', { key: 'mine', url }))).toBe('sold_out');
  }
  await sale.post('pause');
  expect((await sale.send('ann', { key: 'mine' })).body).toEqual(order);
  await sale.save({ closesAt: inSeconds(-1) });
  expect((await sale.send('ann', { key: 'mine' })).body).toEqual(order);
});

test('saving a sale again restores nothing, keeps omitted items and a pause, and orders keep their price', async () => {
  const sale = await flashgate.createSale();
  const orders = await inParallel(4, 1, (index) => sale.win(`buyer-${index}`));
  for (const order of orders) await flashgate.pay(order);
  await sale.post('pause');
  expect((await sale.save({ name: 'New name', items: [item({ price: '5' })] })).status).toBe(200);
  expect((await sale.save({ items: [] })).body).toMatchObject({ paused: true, items: [{ price: '5.00' }] });
  expect(await sale.counts()).toMatchObject([{ available: 6, sold: 4 }]);
  expect((await flashgate.shop('GET', orders[0].id)).body.unitPrice).toBe('19.90');
  expect(outcome(await sale.save({ items: [item({ stock: 3 })] }))).toBe('stock_below_committed');
  expect((await sale.save({ currency: 'USD' })).body.detail).toMatch(/currency/);
});

test('added stock and cancelled units go on sale again, and the status tells held from sold', async () => {
  const sale = await flashgate.createSale({ stock: 1 });
  const itemState = async () => (await sale.status()).items[0].state;
  expect(await sale.status()).toMatchObject({ state: 'open', items: [{ sku: 'phone', state: 'available' }] });
  const first = await sale.win('ann');
  await expect.poll(itemState).toBe('all_held');
  expect(outcome(await sale.buy('bob'))).toBe('sold_out');
  expect(outcome(await flashgate.cancel(first))).toBe('cancelled');
  await flashgate.pay(await sale.win('bob'));
  await expect.poll(itemState).toBe('sold_out');
  await sale.save({ items: [item({ stock: 2 })] });
  await sale.win('cat');
  expect(await sale.counts()).toMatchObject([{ stock: 2, held: 1, sold: 1 }]);
});

test('a request for more than is free does not stop a smaller one', async () => {
  const sale = await flashgate.createSale({ items: [item({ stock: 2, limitPerBuyer: 5 })] });
  expect(outcome(await sale.buy('ann', { quantity: 3 }))).toBe('sold_out');
  expect(outcome(await sale.buy('ann', { quantity: 2 }))).toBe('held');
});

test('a buyer may leave only so many unpaid orders behind', async () => {
  const sale = await flashgate.createSale({ maxUnpaidPerBuyer: 2 });
  for (let round = 0; round < 2; round++) await flashgate.cancel(await sale.win('ann'));
  expect(outcome(await sale.buy('ann'))).toBe('limit_reached');
  expect((await sale.ordersOf('ann')).map(({ state }) => state)).toEqual(['cancelled', 'cancelled']);
  expect(await sale.ordersOf('bob')).toEqual([]);
});

test('only an open sale sells', async () => {
  const sale = await flashgate.createSale({ opensAt: inSeconds(600) });
  const tryAll = async () => [
    (await sale.status()).state,
    outcome(await sale.buy('ann')),
    outcome(await flashgate.as('ann', 'POST', `${sale.path}/passes`)),
  ];
  expect(await tryAll()).toEqual(['upcoming', 'not_open', 'not_open']);
  await sale.save({ opensAt: inSeconds(-9), closesAt: inSeconds(-1) });
  expect(await tryAll()).toEqual(['closed', 'closed', 'closed']);
  await sale.save({ opensAt: inSeconds(-9) });
  await sale.post('pause');
  expect(await tryAll()).toEqual(['paused', 'paused', 'paused']);
  await sale.post('resume');
  expect(outcome(await sale.buy('ann'))).toBe('held');
});

test('a pass buys in its own sale only, and the buyer token repeats the purchase', async () => {
  const [sale, other] = [await flashgate.createSale({ entry: 'pass' }), await flashgate.createSale({ entry: 'pass' })];
  expect(outcome(await sale.buy('ann'))).toBe('pass_required');
  const { status, body } = await flashgate.as('ann', 'POST', `${sale.path}/passes`);
  expect(status).toBe(201);
  expect(outcome(await other.buy('ann', { bearer: body.pass }))).toBe('pass_required');
  const order = await sale.win('ann', { bearer: body.pass, key: 'k' });
  expect(await sale.send('ann', { bearer: tokenOf('ann'), key: 'k' })).toMatchObject({ status: 200, body: order });
  expect((await flashgate.call('POST', `${sale.path}/passes`, { bearer: body.pass })).status).toBe(401);
});
