import { expect, test } from 'vitest';
import { item, outcome } from '../support/driver.js';
import { countBy, inParallel } from '../support/flashgate.js';
import { useFlashgate } from '../support/profile.js';
import { dayIn, seriesDocument, slotOf } from '../support/series.js';

const flashgate = await useFlashgate();
const put = (id, sale, fields) => flashgate.admin('PUT', `/series/${id}`, seriesDocument(sale, fields));
const stored = async (id) =>
  (await flashgate.agreeOn(`/sales/${id}`).then(() => flashgate.admin('GET', `/sales/${id}`))).body;
const listed = async (series) =>
  (await flashgate.call('GET', '/v1/sales')).body.sales.map(({ id }) => id).filter((id) => id.startsWith(series));
const slot = (series, time) => stored(slotOf(series, 0, time)).then(({ id }) => flashgate.handleOf(id));

test('a series makes listed sales a day ahead, once, however many ask at once', async () => {
  const answers = await Promise.all([put('once'), put('once'), put('once')]);
  expect(countBy(answers.map(({ status }) => status))).toEqual({ 200: 2, 201: 1 });
  const expected = [
    [0, '10:00'],
    [0, '11:00'],
    [0, '20:00'],
    [1, '10:00'],
    [1, '11:00'],
  ];
  await expect.poll(() => listed('once')).toEqual(expected.map((when) => slotOf('once', ...when)));
  expect(outcome(await put('bad', {}, { days: ['Mittwoch'] }))).toBe('invalid_request');
  expect((await put('bad', { payWith: ['stripe'] })).body.detail).toContain('stripe is not set up');
});

test('slots follow the template until they open or are edited, and one can be skipped', async () => {
  await put('plan');
  const [open, edited, plain, skipped] = [
    [0, '10:00'],
    [0, '20:00'],
    [1, '10:00'],
    [1, '11:00'],
  ].map((when) => slotOf('plan', ...when));
  await stored(edited);
  await flashgate.admin('PATCH', `/sales/${edited}`, { changes: [{ field: 'name', from: 'Test sale', to: 'Own' }] });
  const skip = (id, json) => flashgate.admin('PUT', `/series/plan/slots/${id}`, json);
  await skip(skipped, { skipped: true });
  await put('plan', { name: 'New', items: [item({ sku: 'mug' })] });
  const names = () => Promise.all([open, edited, plain].map(async (id) => (await stored(id)).name));
  await expect.poll(names).toEqual(['Test sale', 'Own', 'New']);
  expect((await stored(plain)).items).toMatchObject([{ sku: 'mug' }]);
  await expect.poll(() => listed('plan')).not.toContain(skipped);

  await skip(skipped, { skipped: false });
  const later = slotOf('plan', 9, '10:00');
  await skip(later, { skipped: false, made: true });
  await expect.poll(() => listed('plan')).toContain(skipped);
  expect([(await stored(later)).name, (await listed('plan')).includes(later)]).toEqual(['New', false]);
  await put('plan', {}, { days: [] });
  await expect.poll(() => listed('plan')).toEqual([open, slotOf('plan', 0, '11:00'), edited]);
});

test('a file gives each slot its own items', async () => {
  await put('file');
  const send = (body) =>
    flashgate.admin('POST', '/series/file/items.csv', undefined, { body, headers: { 'content-type': 'text/csv' } });
  const day = dayIn(1).replace(/-0?(\d+)-0?(\d+)/, '年$1月$2日');
  expect((await send(`日期,场次,货号,库存\n${day},9:00,phone,3`)).body.detail).toContain('Row 2, column time');
  expect((await send('date,time,sku,stock\n01/02/2090,10:00,phone,3')).body.detail).toContain(
    'may begin with the day or with the month',
  );
  await send(`排期\n日期,场次,货号,名称,价格,库存\n${day},10点,mug,杯子,9.9,3\n${dayIn(20)},8:00 PM,cap,帽子,5,7`);
  await expect
    .poll(async () => (await stored(slotOf('file', 1, '10:00'))).items)
    .toMatchObject([{ sku: 'mug', price: '9.90', stock: 3 }]);
  const { slots } = (await flashgate.admin('GET', `/series/file/slots?month=${dayIn(20).slice(0, 7)}`)).body;
  expect(slots.find(({ id }) => id === slotOf('file', 20, '20:00'))).toMatchObject({
    state: 'planned',
    firstItem: '帽子',
    stock: 7,
  });
});

test('the daily limit holds when two slots are open at once, and a retry is still harmless', async () => {
  await put('limit', { stock: 100 }, { limitPerDay: 1 });
  const slots = [await slot('limit', '10:00'), await slot('limit', '11:00')];
  const answers = await inParallel(80, 80, (index) =>
    slots[index % 2].buy(`buyer-${index >> 2}`, { key: `key-${index}` }),
  );
  const won = answers.map(({ body }) => body).filter(({ state }) => state === 'held');
  expect([won.length, new Set(won.map(({ buyer }) => buyer)).size]).toEqual([20, 20]);

  const order = await slots[0].win('ann', { key: 'k' });
  expect([(await slots[0].buy('ann', { key: 'k' })).body.id, outcome(await slots[1].buy('ann'))]).toEqual([
    order.id,
    'limit_reached',
  ]);
  await flashgate.cancel(order);
  await flashgate.pay(await slots[1].win('ann'));
  expect((await flashgate.admin('GET', '/series/limit/report')).body.totals).toMatchObject([
    { slots: 2, sold: 1, orders: 22, revenue: '19.90' },
  ]);
  expect((await flashgate.admin('GET', '/orders?series=limit&q=ann')).body.orders).toHaveLength(2);
});

test('a refused purchase uses none of the limit, and a raffle passes over a winner of another slot', async () => {
  await put('few', { stock: 1 }, { limitPerDay: 1 });
  const slots = [await slot('few', '10:00'), await slot('few', '11:00')];
  const losers = (await inParallel(6, 6, async (index) => [index, outcome(await slots[0].buy(`b${index}`))])).filter(
    ([, state]) => state !== 'held',
  );
  expect(outcome(await slots[1].buy(`b${losers[0][0]}`))).toBe('held');

  await put('draw', { entry: 'raffle' }, { limitPerDay: 1 });
  const raffles = [await slot('draw', '10:00'), await slot('draw', '11:00')];
  await raffles[0].join('ann');
  await expect.poll(() => raffles[0].ordersOf('ann')).toHaveLength(1);
  await raffles[1].join('ann');
  await expect.poll(async () => (await raffles[1].placeOf('ann')).passedOverFor).toBe('limit');
  expect(await raffles[1].ordersOf('ann')).toEqual([]);
});

test('a copy keeps its times of day across a change of the clocks', async () => {
  const sale = await flashgate.createSale({
    timeZone: 'Europe/Berlin',
    opensAt: '2093-03-20T20:00:00+01:00',
    closesAt: '2093-03-22T20:00:00+01:00',
  });
  const { body } = await flashgate.admin('POST', `/sales/${sale.id}/copies`, {
    id: 'summer',
    opensAt: '2093-03-27T20:00:00+01:00',
  });
  expect(body.closesAt).toBe('2093-03-29T18:00:00.000Z');
});
