import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { inSeconds, item, outcome } from '../support/driver.js';
import { startSmtpServer, withAddress } from '../support/mail.js';
import { use, useFlashgate } from '../support/profile.js';

const smtp = await use(startSmtpServer());
const flashgate = await useFlashgate(smtp.env);
const ZONES = {
  shippingFees: [
    { countries: ['DE'], fee: '4' },
    { countries: ['eu', 'GB'], fee: '9' },
  ],
};
const MUGS = { ...ZONES, timeZone: 'Asia/Shanghai', items: [item({ sku: 'mug', name: 'Mug', limitPerBuyer: 2 })] };
const LEEDS = { country: 'GB', street: '1 Mill Lane', city: 'Leeds', postalCode: 'LS1 1AA' };
const ANN = { name: '=Ann Thackeray', phone: '+44 (0)113 496 0000', address: LEEDS };
const rowsOf = async (path) => parse((await flashgate.admin('GET', path)).text, { columns: true, bom: true });
const give = (order, json) => flashgate.as(order.buyer, 'PUT', `/v1/orders/${order.id}/details`, { json });

async function paidOrder(sale, buyer, details = ANN) {
  const order = await sale.win(buyer, { sku: 'mug', json: { quantity: 2, country: 'GB' }, ...withAddress(buyer) });
  await give(order, details);
  return (await flashgate.pay(order)).body;
}

test('a purchase names its country, sees its fee, and can be sent only where the fee is the same', async () => {
  const sale = await flashgate.createSale(ZONES);
  const buy = (json) => sale.buy('ann', { json });
  expect((await buy({})).body.detail).toContain('country');
  expect(outcome(await buy({ country: 'US' }))).toBe('invalid_request');
  expect(outcome(await buy({ country: 'FR', expectedTotal: '23.90' }))).toBe('price_changed');
  const order = (await buy({ country: 'FR', expectedTotal: '28.90' })).body;
  expect(order).toMatchObject({ state: 'held', country: 'FR', shippingFee: '9.00' });
  const berlin = { country: 'DE', street: 'Weg 1', city: 'Berlin', postalCode: '10115' };
  expect([(await give(order, { ...ANN, address: berlin })).status, (await give(order, ANN)).status]).toEqual([
    400, 200,
  ]);
  expect((await sale.buy('bob', { json: { country: 'de' } })).body.total).toBe('23.90');
});

test("a raffle's winner pays the fee of the country that they entered with", async () => {
  const sale = await flashgate.createSale({ ...ZONES, entry: 'raffle', opensAt: inSeconds(3000) });
  expect(outcome(await sale.join('ann'))).toBe('invalid_request');
  await sale.join('ann', { json: { country: 'DE' } });
  await sale.join('ann', { json: { country: 'IT' } });
  await sale.save({ opensAt: inSeconds(0) });
  await expect.poll(() => sale.ordersOf('ann')).toMatchObject([{ country: 'IT', total: '28.90' }]);
});

test('an item can be removed until an order or an entry names it', async () => {
  const items = ['typo', 'phone', 'wanted'].map((sku) => item({ sku }));
  const sale = await flashgate.createSale({ items });
  const room = await flashgate.createSale({ items, entry: 'room', opensAt: inSeconds(3000) });
  await flashgate.cancel(await sale.win('ann'));
  await room.choose('ann', [{ sku: 'wanted' }]);
  const remove = async ({ id }, sku) => (await flashgate.admin('DELETE', `/sales/${id}/items/${sku}`)).status;
  expect([
    await remove(sale, 'phone'),
    await remove(room, 'wanted'),
    await remove(sale, 'typo'),
    await remove(sale, 'typo'),
  ]).toEqual([409, 409, 200, 404]);
  await flashgate.agreeOn(`/sales/${sale.id}`);
  expect((await sale.status()).items.map(({ sku }) => sku)).toEqual(['phone', 'wanted']);
  expect(outcome(await sale.buy('bob', { sku: 'typo' }))).toBe('not_found');
  expect((await sale.win('bob', { sku: 'wanted' })).sku).toBe('wanted');
  expect(await sale.counts()).toMatchObject([{ sku: 'phone' }, { sku: 'wanted', held: 1 }]);
});

test("the parcels file has a row for each paid order, as a carrier's program takes it, and its download is logged", async () => {
  const sale = await flashgate.createSale(MUGS);
  const [kept, refunded] = [await paidOrder(sale, 'ann'), await paidOrder(sale, 'bob')];
  await sale.win('cat', { sku: 'mug', json: { country: 'DE' } });
  await flashgate.admin('POST', `/orders/${refunded.id}/refunds`, { reference: 'all', amount: refunded.total });
  await flashgate.admin('POST', `/orders/${kept.id}/refunds`, {
    reference: 'broken',
    lines: [{ sku: 'mug', quantity: 1 }],
  });
  const corrected = { ...ANN, address: { ...LEEDS, street: '11 Mill Lane' } };
  expect([
    (await give(kept, corrected)).status,
    (await flashgate.admin('PUT', `/orders/${kept.id}/details`, corrected)).status,
  ]).toEqual([409, 200]);

  expect(await rowsOf(`/sales/${sale.id}/parcels.csv`)).toMatchObject([
    {
      order: kept.number,
      name: "'=Ann Thackeray",
      email: 'ann@buyers.test',
      phone: '+441134960000',
      street: '11 Mill Lane',
      contents: '1 x Mug',
      paidOn: new Date(kept.paidAt).toLocaleDateString('sv', { timeZone: 'Asia/Shanghai' }),
    },
  ]);
  expect((await sale.counts())[0].sold).toBe(4);
  const logged = async () =>
    (await flashgate.admin('GET', `/actions?q=${sale.id}`)).body.actions.map(({ request }) => request);
  expect(await logged()).toContain(`GET /v1/admin/sales/${sale.id}/parcels.csv`);
});

test('a shipped order stays paid, leaves the parcels, and its buyer is told', async () => {
  const sale = await flashgate.createSale(MUGS);
  const [order, unpaid] = [
    await paidOrder(sale, 'dan'),
    await sale.win('eve', { sku: 'mug', json: { country: 'DE' } }),
  ];
  const shipment = { carrier: '<b>Post</b>', trackingNumber: 'RR123', trackingUrl: 'https://post.example/RR123' };
  const ship = ({ id }, json = shipment) => flashgate.admin('PUT', `/orders/${id}/shipment`, json);
  expect([outcome(await ship(unpaid)), outcome(await ship(order, { trackingUrl: 'javascript:alert(1)' }))]).toEqual([
    'wrong_state',
    'invalid_request',
  ]);
  const shipped = (await ship(order)).body;
  expect([shipped, (await ship(order)).body.version]).toMatchObject([{ state: 'paid', shipment }, shipped.version]);
  await expect.poll(() => sale.ordersOf('dan')).toMatchObject([{ shipment }]);
  const { html } = await smtp.next('dan@buyers.test', /On its way/);
  expect([html.includes('&lt;b>Post'), html.includes(shipment.trackingUrl)]).toEqual([true, true]);
  expect(await rowsOf(`/sales/${sale.id}/parcels.csv`)).toEqual([]);
  await flashgate.admin('DELETE', `/orders/${order.id}/shipment`);
  expect(await rowsOf(`/sales/${sale.id}/parcels.csv`)).toHaveLength(1);
});

test('tracking numbers come from a file, whole or not at all', async () => {
  const sale = await flashgate.createSale(MUGS);
  const [first, second] = [await paidOrder(sale, 'fay'), await paidOrder(sale, 'gus')];
  const send = async (rows) =>
    (await sale.upload('POST', 'shipments.csv', `Versand\n\n订单号;运单号;快递公司\n${rows}`)).body;
  expect((await send(`${first.number};0012;SF\n123;0013;SF`)).detail).toContain('Row 5');
  expect(await rowsOf(`/sales/${sale.id}/parcels.csv`)).toHaveLength(2);
  const rows = `${first.number};0012;SF\n${second.number};;`;
  expect([await send(rows), await send(rows)]).toMatchObject([{ shipped: 1 }, { shipped: 0, unchanged: 1 }]);
  expect((await flashgate.shop('GET', first.id)).body.shipment).toMatchObject({
    carrier: 'SF',
    trackingNumber: '0012',
  });
});

test('orders are found by a surname, a postcode or an address, and filtered across sales', async () => {
  const from = new Date().toISOString();
  const sales = [await flashgate.createSale(MUGS), await flashgate.createSale(MUGS)];
  const hal = await paidOrder(sales[0], 'hal', {
    name: 'Hal Quartermain',
    address: { ...LEEDS, postalCode: 'LS9 8ZZ' },
  });
  const ida = await paidOrder(sales[1], 'ida');
  await sales[1].win('joe', { sku: 'mug', json: { country: 'DE' } });
  const found = async (query) =>
    (await flashgate.admin('GET', `/orders?${new URLSearchParams(query)}`)).body.orders.map(({ id }) => id).sort();
  for (const q of ['quartermain', 'ls9 8zz', 'hal@buyers.test', hal.number])
    expect(await found({ q }), q).toEqual([hal.id]);
  expect([await found({ state: 'paid', from }), await found({ from: inSeconds(60) })]).toEqual([
    [hal.id, ida.id].sort(),
    [],
  ]);
  expect((await rowsOf(`/orders.csv?state=paid&from=${from}`)).map(({ sale }) => sale).sort()).toEqual(
    sales.map(({ id }) => id).sort(),
  );
});

test('the log is searched for an address', async () => {
  await flashgate.admin('PUT', `/block-list/${encodeURIComponent('scalper@buyers.test')}`);
  for (const q of ['scalper@buyers.test', '127.0.0.1'])
    expect(
      (await flashgate.admin('GET', `/actions?q=${encodeURIComponent(q)}`)).body.actions.length,
      q,
    ).toBeGreaterThan(0);
});

test('the takings count orders, however often each was sent, and over a restart', async () => {
  const sale = await flashgate.createSale();
  for (const buyer of ['a', 'b', 'c', 'd', 'e', 'a', 'b', 'c', 'd', 'e']) await sale.win(buyer, { key: 'same' });
  await flashgate.pay((await sale.ordersOf('a'))[0]);
  await flashgate.apis[0].restart();
  expect((await flashgate.admin('GET', `/sales/${sale.id}/takings`)).body).toEqual({
    orders: 5,
    unshipped: 1,
    revenue: '19.90',
    currency: 'CNY',
  });
});
