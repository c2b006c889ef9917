import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exampleShop } from '../../examples/shop/shop.js';
import { photograph, press, sees, useBrowser } from '../support/browser.js';
import { inSeconds, item } from '../support/driver.js';
import { cli, inParallel, KEYS, tokenOf } from '../support/flashgate.js';
import { useServer, WEBHOOK_SECRET } from '../support/loopback.js';
import { tempFolder } from '../support/processes.js';
import { useFlashgate } from '../support/profile.js';

const [shop, cdn, newPage] = await Promise.all([useServer(), useServer(), useBrowser()]);
const flashgate = await useFlashgate({ FLASHGATE_CORS_ORIGINS: cdn.url });
const [url] = flashgate.urls;
shop.handle = exampleShop({
  flashgateUrl: url,
  shopKey: KEYS.FLASHGATE_SHOP_KEY,
  buyerSecret: KEYS.FLASHGATE_BUYER_SECRET,
  webhookSecret: WEBHOOK_SECRET,
});

const pair = (fields) =>
  item({ name: 'Midnight Runner', price: '129', listPrice: '189', imageUrl: `${shop.url}/sneaker.svg`, ...fields });
const drop = ({ stock = 10, ...fields } = {}) =>
  flashgate.createSale({
    name: 'Midnight Runner',
    description: 'Two hundred pairs, made once.',
    currency: 'USD',
    entry: 'pass',
    loginUrl: `${shop.url}/login`,
    checkoutUrl: `${shop.url}/checkout`,
    items: [pair({ stock })],
    ...fields,
  });
const WON = 'It is yours. Pay to keep it.';
const isPurchase = (address) => /\/items\/.*\/orders$/.test(address.pathname);

async function visit(sale, buyer = 'ann', page = undefined) {
  const opened = page ?? (await newPage());
  await opened.goto(`${url}/s/${sale.id}#token=${tokenOf(buyer)}`);
  return opened;
}

test('a buyer signs in at the shop, wins a size by keyboard, and pays', async () => {
  const sizes = [38, 39, 40, 41, 42, 43, 44, 45].map((size) =>
    pair({ sku: `eu-${size}`, name: `EU ${size}`, stock: size === 39 ? 0 : 5 }),
  );
  const sale = await drop({ items: sizes, limitPerBuyer: 1 });
  const page = await newPage();
  await page.goto(`${url}/s/${sale.id}`);
  await page.getByLabel('Sign in with any name').fill('ann');
  await press(page, 'Sign in');
  await sees(page, 'Choose one to buy');
  expect(page.url()).toBe(`${url}/s/${sale.id}`);
  await page.getByRole('radio', { name: 'EU 41' }).press('ArrowRight');
  await photograph(page, 'open');
  await page.getByRole('button', { name: 'Buy now' }).press('Enter');
  await sees(page, WON);
  await photograph(page, 'won');
  await page.getByRole('link', { name: 'Pay now' }).click();
  await press(page, 'Pretend to pay 129.00 USD');
  await sees(page, 'Paid. Thank you!');
  await page.goto(`${url}/s/${sale.id}`);
  await sees(page, 'Paid. It is yours.');
  await photograph(page, 'paid');
  expect(await sale.ordersOf('ann')).toMatchObject([{ sku: 'eu-42', state: 'paid' }]);
});

test('a loser is told "all held" apart from "sold out"', async () => {
  const sale = await drop({ stock: 1, entry: 'direct' });
  const page = await visit(sale);
  let order;
  await page.route(isPurchase, async (route) => {
    order = await sale.win('bob');
    await route.continue();
  });
  await press(page, 'Buy now');
  await sees(page, /Others were quicker.*Some may come back/);
  await photograph(page, 'lost');
  await flashgate.pay(order);
  await sees(page, 'Everything here has been paid for');
  await photograph(page, 'sold-out');
});

test('the room, with a challenge', async () => {
  const sale = await drop({ entry: 'room', stock: 1 });
  await inParallel(2, 1, (index) => sale.join(`early-${index}`));
  await sale.save({ challenge: 'always' });
  const page = await visit(sale);
  await press(page, 'Join the line');
  await sees(page, 'You are in line');
  await expect.poll(() => page.locator('dd').allTextContents()).toEqual(['3', '1', expect.stringContaining('min')]);
  await photograph(page, 'line');
  await page.reload();
  await sale.save({ challenge: 'always', items: [pair({ stock: 3 })] });
  await sees(page, 'It is your turn');
  await photograph(page, 'turn');
  await press(page, 'Buy now');
  await sees(page, WON);
});

test('a double click makes one order, a second tab shows it, and it can be cancelled', async () => {
  const sale = await drop({ items: [pair({ limitPerBuyer: 5 })] });
  const page = await visit(sale);
  const second = await visit(sale, 'ann', await page.context().newPage());
  await sees(second, 'Buy now');
  await page.getByRole('button', { name: 'Buy now' }).evaluate((button) => [button.click(), button.click()]);
  await Promise.all([sees(page, WON), sees(second, WON)]);
  await press(page, 'Cancel order');
  await sees(page, 'This order was cancelled.');
  expect(await sale.ordersOf('ann')).toMatchObject([{ state: 'cancelled' }]);
});

test.each([
  ['a lost reply', (route) => route.abort()],
  ['a reload', (_route, page) => page.reload()],
])('%s in mid-purchase finds the same order, though it took the last unit', async (_name, interrupt) => {
  const sale = await drop({ stock: 1 });
  const page = await visit(sale);
  await page.route(isPurchase, (route) => route.fetch().then(() => interrupt(route, page)), { times: 1 });
  await press(page, 'Buy now');
  await sees(page, WON);
  expect(await sale.ordersOf('ann')).toHaveLength(1);
});

test('a device clock ten minutes fast changes neither the countdown nor the opening', async () => {
  const sale = await drop({ opensAt: inSeconds(300) });
  const page = await newPage();
  await page.clock.setSystemTime(Date.now() + 600_000);
  await visit(sale, 'ann', page);
  await sees(page, /^0(4:[0-5]\d|5:00)$/);
  await photograph(page, 'upcoming');
  await sale.save({ opensAt: inSeconds(2) });
  await page.reload();
  await press(page, 'Buy now');
  await sees(page, WON);
});

test('an expired hold says so, and the buyer may try again', async () => {
  const sale = await drop({ holdSeconds: 2 });
  const page = await visit(sale);
  await press(page, 'Buy now');
  await sees(page, 'The time to pay ran out.');
  await photograph(page, 'expired');
  await sale.save({ holdSeconds: 600 });
  await press(page, 'Buy now');
  await sees(page, WON);
});

test('a published copy sells from another origin, and follows an edit', async () => {
  const [sale, folder] = [await drop({ challenge: 'always' }), tempFolder('published')];
  expect(await cli(['publish', sale.id, '--out', folder, '--url', url])).toMatchObject({ code: 0 });
  cdn.handle = async (request, response) => {
    const type = { js: 'javascript', css: 'css' }[request.url.split('.').at(-1)] ?? 'html';
    response.setHeader('content-type', `text/${type}`).end(await readFile(join(folder, request.url)).catch(() => ''));
  };
  await sale.save({ name: 'Renamed' });
  const page = await newPage();
  await page.goto(`${cdn.url}/index.html#token=${tokenOf('ann')}`);
  await sees(page, 'Renamed');
  await press(page, 'Buy now');
  await sees(page, WON);
});

test('markup in every text field stays text', async () => {
  const markup = (field) => `</script>"'><img src=x onerror=alert(1)>${field}`;
  const items = ['a', 'b'].map((sku) =>
    pair({
      sku: markup(sku),
      name: markup(`name-${sku}`),
      description: markup('about'),
      imageUrl: `${shop.url}/"><b>`,
    }),
  );
  const sale = await drop({
    name: markup('sale'),
    description: markup('story'),
    paymentNote: markup('note'),
    checkoutUrl: undefined,
    items,
  });
  const page = await visit(sale, markup('buyer'));
  await sees(page, markup('buyer'));
  await page.getByRole('radio').first().check();
  await press(page, 'Buy now');
  for (const field of ['sale', 'story', 'note', 'name-a', 'about']) await sees(page, markup(field));
  expect([await page.title(), await page.locator('[onerror]').count()]).toEqual([markup('sale'), 0]);
});

test('a Chinese phone signs up for a built-in account and buys two tickets', async () => {
  const items = [
    ['内场 A 区站席', '880'],
    ['看台 B 区座席', '480'],
  ].map(([name, price]) => item({ sku: name, name, price, limitPerBuyer: 4 }));
  const sale = await flashgate.createSale({
    name: '跨年演唱会',
    accounts: true,
    paymentNote: '请转账并备注订单号。',
    items,
  });
  const page = await newPage({ locale: 'zh-CN' });
  await page.goto(`${url}/s/${sale.id}`);
  await page.getByLabel('邮箱或手机号').fill('13800000000');
  await page.getByLabel('密码').fill('correct horse');
  await press(page, '登录');
  await sees(page, '账号或密码不正确。');
  await press(page, 'English');
  await photograph(page, 'account');
  await press(page, '中文');
  await press(page, '注册账号');
  await sees(page, '当前账号');
  await page.getByRole('radio').last().check();
  await page.getByLabel('数量').selectOption('2');
  await press(page, '立即抢购');
  await sees(page, '请转账并备注订单号。');
  expect(await sale.counts()).toMatchObject([{ held: 0 }, { held: 2 }]);
});
