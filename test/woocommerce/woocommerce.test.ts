import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { inspect, press, sees, useBrowser } from '../support/browser.js';
import { field, fill, openConsole, unfold } from '../support/console.js';
import { inSeconds, outcome } from '../support/driver.js';
import { cli, tokenOf } from '../support/flashgate.js';
import { use, useFlashgate } from '../support/profile.js';
import { testShop } from '../support/providers/woocommerce.js';

const shop = await use(testShop());
const flashgate = await useFlashgate(shop.env);
const newPage = await useBrowser();
const SLOWLY = { timeout: 40_000, interval: 250 };
const IN_LONDON = { country: 'GB', street: '1 High Street', city: 'London', postalCode: 'N1 9GU' };
await shop.call('POST', 'taxes', { country: 'GB', rate: '20' });
await shop.call('POST', 'taxes', { country: 'US', state: 'CA', rate: '7.25' });

async function newProduct(fields) {
  const sku = randomUUID().slice(0, 8);
  return shop.call('POST', 'products', {
    name: `Mug ${sku}`,
    sku,
    regular_price: '30',
    manage_stock: true,
    stock_quantity: 10,
    ...fields,
  });
}
const stockOf = ({ id }) => expect.poll(async () => (await shop.call('GET', `products/${id}`)).stock_quantity, SLOWLY);
const orderOf = ({ id }) => expect.poll(async () => (await flashgate.shop('GET', id)).body, SLOWLY);
const inShop = ({ shopId }) => expect.poll(() => shop.call('GET', `orders/${shopId}`), SLOWLY);
const change = ({ shopId }, json) => shop.call('PUT', `orders/${shopId}`, json);
const pay = (order, payment_method = shop.gateway) => change(order, { payment_method, status: 'processing' });

async function saleOf(product, fields, price = '9.99') {
  const items = [{ sku: product.sku, name: 'Mug', price, stock: 4, limitPerBuyer: 2 }];
  const terms = {
    currency: 'GBP',
    payWith: ['woocommerce'],
    shipTo: ['GB', 'US'],
    shippingFee: '4.50',
    items,
    ...fields,
  };
  const sale = await flashgate.createSale(terms);
  await stockOf(product).toBe(6);
  return {
    ...sale,
    close: () => sale.save({ opensAt: inSeconds(-100), closesAt: inSeconds(-1) }),
    async checkOut(buyer, { quantity = 1, address = IN_LONDON } = {}) {
      const order = await sale.win(buyer, { sku: product.sku, quantity });
      const call = (method, step, json) =>
        flashgate.call(method, `/v1/orders/${order.id}/${step}`, { bearer: tokenOf(buyer), json });
      expect((await call('PUT', 'details', { name: 'Ann van Lee', address })).status).toBe(200);
      const start = () => call('POST', 'payments', { provider: 'woocommerce' });
      const { body } = await start();
      expect(body).toHaveProperty('url');
      return { ...order, start, url: body.url, shopId: /(?:order-pay[/=]|id=)(\d+)/.exec(body.url)[1] };
    },
  };
}

test('check-payments tries the key, and a sale that the shop cannot serve is refused with the cause', async () => {
  expect(await cli(['check-payments'], shop.env)).toMatchObject({ code: 0 });
  const wrong = await cli(['check-payments'], { ...shop.env, FLASHGATE_WOOCOMMERCE_KEY: 'ck_wrong' });
  expect(wrong).toMatchObject({ code: 1, output: expect.stringContaining('Consumer key is invalid') });
  const { sku } = await newProduct();
  const causeOf = async (item, currency = 'GBP') => {
    const json = { name: 'Sale', opensAt: inSeconds(9), closesAt: inSeconds(99), currency, payWith: ['woocommerce'] };
    return (
      await flashgate.admin('PUT', '/sales/refused', {
        ...json,
        items: [{ sku, name: 'Mug', price: '5', stock: 1, ...item }],
      })
    ).body.detail;
  };
  expect(await causeOf({ sku: 'none' })).toContain('no product with the SKU "none"');
  expect(await causeOf({ stock: 11 })).toContain('only 10 of "Mug"');
  expect(await causeOf({}, 'EUR')).toContain('must be GBP');
});

test('a winner gets one order at the total that they saw, with the tax of their address inside it', async () => {
  const product = await newProduct();
  const sale = await saleOf(product);
  const ann = await sale.checkOut('ann');
  expect((await ann.start()).body.url).toBe(ann.url);
  await inShop(ann).toMatchObject({
    status: 'pending',
    total: '14.49',
    total_tax: '2.41',
    shipping: { last_name: 'Lee', postcode: 'N1 9GU' },
    line_items: [{ product_id: product.id, quantity: 1 }],
  });
  const address = { country: 'US', street: '1 Main St', city: 'Fresno', region: 'california', postalCode: '93650' };
  await inShop(await sale.checkOut('bob', { quantity: 2, address })).toMatchObject({
    total: '24.48',
    total_tax: '1.65',
    shipping: { state: 'CA' },
  });
  await change(ann, { status: 'failed' });
  await inShop(ann).toMatchObject({ status: 'pending' });
});

test('payments, refunds and cancellations in either place leave both counts right', async () => {
  const product = await newProduct();
  const sale = await saleOf(product);
  const [ann, bob, cat] = [
    await sale.checkOut('ann', { quantity: 2 }),
    await sale.checkOut('bob'),
    await sale.checkOut('cat'),
  ];
  await Promise.all([pay(ann), pay(bob), change(cat, { status: 'cancelled' })]);
  for (const order of [ann, bob]) await orderOf(order).toMatchObject({ state: 'paid' });
  await orderOf(cat).toMatchObject({ state: 'cancelled' });
  await stockOf(product).toBe(6);
  expect((await flashgate.admin('GET', `/sales/${sale.id}/takings`)).body.unshipped).toBe(0);

  await shop.call('POST', `orders/${ann.shopId}/refunds`, { amount: '1.00' });
  await orderOf(ann).toMatchObject({ state: 'paid', refundedAmount: '1.00' });
  const lines = [{ sku: product.sku, quantity: 1 }];
  await flashgate.admin('POST', `/orders/${ann.id}/refunds`, { reference: 'one', lines, restock: true });
  await orderOf(ann).toMatchObject({ refundedAmount: '10.99' });
  await change(bob, { status: 'cancelled' });
  await orderOf(bob).toMatchObject({ state: 'refunded' });
  await inShop(bob).toMatchObject({ status: 'refunded' });
  await stockOf(product).toBe(7);

  await sale.close();
  await stockOf(product).toBe(9);
  expect((await flashgate.admin('GET', `/sales/${sale.id}/audit`)).body).toMatchObject({ balanced: true });
});

test("a hold that ends closes the shop's order, and money that comes too late goes back or is shown as owed", async () => {
  const product = await newProduct();
  const sale = await saleOf(product, { holdSeconds: 8, checkoutSeconds: 1 });
  const late = [await sale.checkOut('ann', { quantity: 2 }), await sale.checkOut('bob', { quantity: 2 })];
  for (const order of late) {
    await orderOf(order).toMatchObject({ state: 'expired' });
    expect((await shop.call('GET', `orders/${order.shopId}`)).status).toBe('cancelled');
  }
  await sale.save({ holdSeconds: 900 });
  for (const buyer of ['cat', 'dan']) await flashgate.pay(await sale.win(buyer, { sku: product.sku, quantity: 2 }));
  await Promise.all([pay(late[0]), pay(late[1], 'bacs')]);
  await orderOf(late[0]).toMatchObject({ state: 'refunded' });
  const payments = async () => (await flashgate.admin('GET', `/sales/${sale.id}/payments`)).body.payments;
  await expect
    .poll(payments, SLOWLY)
    .toContainEqual(expect.objectContaining({ owed: '24.48', fault: expect.stringContaining('automatic refunds') }));
  await inShop(late[1]).toMatchObject({ status: 'cancelled' });
  await sale.close();
  await expect
    .poll(
      async () =>
        (await shop.call('GET', 'orders', undefined, { created_via: 'flashgate-stock', status: 'completed' })).some(
          ({ line_items }) => line_items[0]?.product_id === product.id,
        ),
      SLOWLY,
    )
    .toBe(true);
  await stockOf(product).toBe(6);
});

test('a whole refund that puts one of two units back leaves the other sold', async () => {
  const product = await newProduct();
  const sale = await saleOf(product);
  const ann = await sale.checkOut('ann', { quantity: 2 });
  await pay(ann);
  await orderOf(ann).toMatchObject({ state: 'paid' });
  await shop.call('POST', `orders/${ann.shopId}/refunds`, { amount: '14.49' });
  await orderOf(ann).toMatchObject({ refundedAmount: '14.49' });
  const lines = [{ sku: product.sku, quantity: 1 }];
  await flashgate.admin('POST', `/orders/${ann.id}/refunds`, { reference: 'one', lines, restock: true });
  await inShop(ann).toMatchObject({ status: 'refunded' });
  await sale.close();
  await stockOf(product).toBe(9);
});

test('a bank transfer and cash on delivery keep the hold past its end, and are not money yet', async () => {
  const sale = await saleOf(await newProduct(), { holdSeconds: 8, checkoutSeconds: 1 });
  const [ann, bob] = [await sale.checkOut('ann'), await sale.checkOut('bob')];
  await Promise.all([change(ann, { payment_method: 'bacs', status: 'on-hold' }), pay(bob, 'cod')]);
  for (const order of [ann, bob]) await orderOf(order).toMatchObject({ state: 'held', isPaymentPending: true });
  await orderOf(await sale.checkOut('cat')).toMatchObject({ state: 'expired' });
  for (const order of [ann, bob]) await orderOf(order).toMatchObject({ state: 'held' });
  expect(outcome(await flashgate.call('POST', `/v1/orders/${bob.id}/cancel`, { bearer: tokenOf('bob') }))).toBe(
    'wrong_state',
  );
  await flashgate.shop('POST', `${ann.id}/cancel`);
  await inShop(ann).toMatchObject({ status: 'cancelled' });
  await change(bob, { status: 'completed' });
  await orderOf(bob).toMatchObject({ state: 'paid' });
});

test('a seller picks a variation in the console, and a browser goes from the sale to a paid order', async () => {
  const attributes = [{ name: 'Size', variation: true, options: ['M', 'L'] }];
  const shirt = await newProduct({ type: 'variable', attributes });
  for (const option of ['M', 'L'])
    await shop.call('POST', `products/${shirt.id}/variations`, {
      regular_price: '24',
      attributes: [{ name: 'Size', option }],
    });
  const staff = await openConsole(newPage, `${flashgate.urls[0]}/admin#/new`);
  await fill(staff, 'Name of the sale', 'Shirts');
  await unfold(staff, 'Pick products from WooCommerce');
  await fill(staff, 'Search the shop', shirt.name);
  await field(staff, 'Search the shop').press('Enter');
  await staff
    .getByRole('row', { name: `${shirt.name} – L` })
    .getByRole('button')
    .click();
  await fill(staff, { 'Stock 1': '3', Opens: inSeconds(-120).slice(0, 16), Closes: inSeconds(3600).slice(0, 16) });
  await inspect(staff, 'console-shop-products');
  await press(staff, 'Save as a draft');
  await press(staff, 'Publish');
  await stockOf(shirt).toBe(7);
  const id = /sales\/([^/]+)/.exec(staff.url())[1];

  const page = await newPage();
  await page.goto(`${flashgate.urls[0]}/s/${id}#token=${tokenOf('eve')}`);
  await press(page, 'Buy now');
  await fill(page, { 'Full name': 'Eve Lee', 'E-mail address': 'eve@buyers.test' });
  await press(page, 'Save and go on');
  await inspect(page, 'pay-in-shop');
  await press(page, 'Pay in the shop');
  await sees(page, '£24.00');
  if (process.env.SCREENSHOTS)
    await page.screenshot({ path: `${process.env.SCREENSHOTS}/shop-page.png`, fullPage: true });
  await press(page, 'Pay for order');
  await sees(page, 'Your order has been received');
  await page.goto(`${flashgate.urls[0]}/s/${id}`);
  await sees(page, 'Paid. It is yours.');
  await flashgate.admin('PATCH', `/sales/${id}`, {
    changes: [
      { field: 'closesAt', from: (await flashgate.admin('GET', `/sales/${id}`)).body.closesAt, to: inSeconds(-1) },
    ],
  });
  await stockOf(shirt).toBe(9);
});

test.runIf(shop.model)(
  'a shop that answers with a page doubles no order, loses no win, and raises an alert',
  async () => {
    const product = await newProduct();
    const sale = await saleOf(product, {
      holdSeconds: 3,
      checkoutSeconds: 4,
      shipTo: undefined,
      shippingFee: undefined,
    });
    const order = await sale.win('ann', { sku: product.sku });
    const start = () =>
      flashgate.call('POST', `/v1/orders/${order.id}/payments`, {
        bearer: tokenOf('ann'),
        json: { provider: 'woocommerce' },
      });
    const keepAsking = (untilMs) =>
      expect
        .poll(async () => outcome(await start()) === 'unavailable' && Date.now() - Date.parse(order.createdAt), {
          interval: 1100,
        })
        .toBeGreaterThan(untilMs);
    const isDown = () => ({ status: 503, text: '<html>Briefly unavailable' });
    shop.around = isDown;
    await keepAsking(8000);
    for (const method of ['POST', 'PUT']) {
      shop.around = (call, work) =>
        [work(), { status: 200, text: '<html>Briefly unavailable' }][Number(call.method === method)];
      expect(outcome(await start())).toBe('unavailable');
    }
    shop.around = isDown;
    const alerts = async () => JSON.stringify((await flashgate.admin('GET', '/live')).body.alerts);
    await expect.poll(alerts).toContain('something other than its API');
    await keepAsking(16_000);
    shop.around = (_call, work) => work();
    expect((await start()).status).toBe(200);
    const pending = [...shop.model.orders.values()].filter(
      ({ status, line_items }) => status === 'pending' && line_items[0]?.product_id === product.id,
    );
    expect(pending).toHaveLength(1);
  },
);
