import { expect, test } from 'vitest';
import { inspect, press, sees } from '../support/browser.js';
import { inSeconds } from '../support/driver.js';
import { jwt } from '../support/flashgate.js';
import { isPurchase, useStorefront, WON } from '../support/storefront.js';

const { newPage, flashgate, url, pair, drop, visit } = await useStorefront();
const sizes = (fields) =>
  [38, 39, 40, 41, 42, 43, 44, 45].map((size) => pair({ sku: `eu-${size}`, name: `EU ${size}`, ...fields }));
const ceases = (page, text) => page.getByText(text).first().waitFor({ state: 'detached' });
const follow = (page, name) => page.getByRole('link', { name, exact: true }).click();
const tokenFor = (seconds) => jwt({ sub: 'ann', exp: Math.ceil(Date.now() / 1000) + seconds });

/** Does something after the buyer's tap, and before their purchase arrives. */
const beforeThePurchase = (page, happen) =>
  page.route(isPurchase, (route) => happen().then(() => route.continue()), { times: 1 });

async function signInAtTheShop(page) {
  await page.getByLabel('Sign in with any name').fill('ann');
  await press(page, 'Sign in');
}

test('the winner of the last unit sees the order on another device, also one that was open already', async () => {
  const sale = await drop({ stock: 1, entry: 'direct' });
  const open = await visit(sale);
  await sees(open, 'Buy now');
  await sale.win('ann');
  for (const page of [open, await visit(sale)]) {
    await sees(page, WON);
    expect(await page.getByText('held by other buyers').count()).toBe(0);
  }
});

test('one size that is gone, and fewer units than are wanted, each have their own reason', async () => {
  const sale = await drop({ entry: 'direct', items: sizes({ stock: 3, limitPerBuyer: 3 }) });
  await flashgate.pay(await sale.win('bob', { sku: 'eu-38', quantity: 3 }));
  const page = await visit(sale);
  await page.getByRole('radio', { name: 'EU 38' }).check();
  await sees(page, 'EU 38 is sold out. You can choose another.');
  await inspect(page, 'size-gone');
  await page.getByRole('radio', { name: 'EU 39' }).check();
  await page.getByLabel('Quantity').selectOption('3');
  await beforeThePurchase(page, () => sale.win('bob', { sku: 'eu-39' }));
  await press(page, 'Buy now');
  await sees(page, /^EU 39: only 2 left. Choose a smaller quantity.$/);
  await inspect(page, 'too-few');
  await page.getByLabel('Quantity').selectOption('2');
  await press(page, 'Buy now');
  await sees(page, WON);
});

test('three cancelled orders are named as the reason, and so is a phone that is offline', async () => {
  const sale = await drop({ entry: 'direct' });
  const page = await visit(sale);
  await sees(page, 'Buy now');
  await page.context().setOffline(true);
  await press(page, 'Buy now');
  await sees(page, 'No connection. Still trying');
  await inspect(page, 'offline');
  await page.context().setOffline(false);
  await press(page, 'Cancel order');
  await sees(page, 'This order was cancelled.');
  for (let more = 0; more < 2; more++) await flashgate.cancel(await sale.win('ann'));
  await sees(page, 'This sale allows 3 unpaid or cancelled orders');
  await inspect(page, 'left-unpaid');
});

test('a refusal goes when the sale resumes, and when a unit comes back', async () => {
  const sale = await drop({ stock: 1, entry: 'direct' });
  const page = await visit(sale);
  await beforeThePurchase(page, () => sale.post('pause'));
  await press(page, 'Buy now');
  await sees(page, 'The sale is paused.');
  await sale.post('resume');
  await ceases(page, /paused/i);

  await beforeThePurchase(page, () => sale.win('bob'));
  await press(page, 'Buy now');
  await sees(page, /Others were quicker.*Some may come back/);
  await flashgate.cancel((await sale.ordersOf('bob'))[0]);
  await ceases(page, /Others were quicker|Some may come back/);
});

test('an open page follows a late payment, a cancellation and a refund', async () => {
  const sale = await drop({ entry: 'direct', holdSeconds: 1 });
  const order = await sale.win('ann');
  const page = await visit(sale);
  await flashgate.reaches(order, 'expired');
  await sees(page, 'The time to pay ran out.');
  await flashgate.pay(order);
  await sees(page, 'Paid. It is yours.');
  await flashgate.shop('POST', `${order.id}/cancel`, { refund: true });
  await sees(page, 'The shop will refund your payment.');
  await inspect(page, 'refund-due');
  await flashgate.shop('POST', `${order.id}/refunded`);
  await sees(page, 'Your payment was refunded.');
});

test.each([
  ['a hold', { entry: 'direct' }, (sale) => sale.win('ann'), WON],
  ['a wait', { entry: 'room', opensAt: inSeconds(3000) }, (sale) => sale.join('ann'), 'You are in the draw'],
])(
  'a token that runs out during %s is asked for beforehand, and nothing is lost',
  async (name, fields, take, stake) => {
    const sale = await drop(fields);
    await take(sale);
    const page = await visit(sale, 'ann', await newPage(), tokenFor(100));
    await sees(page, 'Your sign-in runs out soon.');
    await inspect(page, `renew-${name.slice(2)}`);
    await visit(sale, 'ann', page, tokenFor(5));
    await sees(page, 'Your sign-in has run out.');
    await follow(page, 'Sign in to buy');
    await signInAtTheShop(page);
    await sees(page, stake);
  },
);

test('a moved opening and added stock show at the next poll, which is two seconds away', async () => {
  const sale = await drop({ opensAt: inSeconds(3000), stock: 0 });
  const page = await visit(sale);
  await sees(page, 'Coming soon');
  expect((await sale.status()).pollAfterSeconds).toBe(2);
  await sale.save({ opensAt: inSeconds(-1) });
  await sees(page, 'Sold out');
  expect((await sale.status()).pollAfterSeconds).toBe(2);
  await sale.save({ opensAt: inSeconds(-1), items: [pair()] });
  await sees(page, 'Buy now');
});

test.each([
  ['fails', (route) => route.abort()],
  ['never answers', () => {}],
])("the countdown is right when the phone's clock is set and /v1/time %s", async (_fault, answer) => {
  const sale = await drop({ opensAt: inSeconds(50) });
  const page = await newPage();
  await page.route('**/v1/time', answer);
  await page.clock.setSystemTime(Date.now() - 600_000);
  await visit(sale, 'ann', page);
  await sees(page, /^00:[2-5]\d$/);
  await page.clock.setSystemTime(Date.now() + 600_000);
  const shown = await page.locator('.opening b').textContent();
  await expect.poll(() => page.locator('.opening b').textContent()).not.toBe(shown);
  await sees(page, /^00:[1-4]\d$/);
  await sale.save({ opensAt: inSeconds(3) });
  await press(page, 'Buy now');
  await sees(page, WON);
});

test('the token leaves the address by a real navigation, and signing out reaches every tab', async () => {
  const sale = await drop({ entry: 'direct' });
  await sale.win('ann');
  const page = await visit(sale);
  await sees(page, WON);
  expect(await page.evaluate(() => performance.getEntriesByType('navigation')[0].name)).toBe(`${url}/s/${sale.id}`);
  const second = await page.context().newPage();
  await second.goto(page.url());
  await sees(second, 'Cancel order');
  await press(page, 'Sign out');
  await ceases(second, 'Cancel order');
  await sees(second, 'Sign in to buy');
});

test('a first visit stays on the sale, with the sizes in view, and the size is kept through the sign-in', async () => {
  const sale = await drop({ items: sizes(), limitPerBuyer: 1 });
  const page = await newPage({ viewport: { width: 390, height: 720 } });
  await page.goto(`${url}/s/${sale.id}`);
  await sees(page, 'Sign in to buy');
  const last = await page.getByRole('radio', { name: 'EU 45' }).boundingBox();
  expect(last.y + last.height).toBeLessThanOrEqual((await page.locator('.action').boundingBox()).y);
  await page.getByRole('radio', { name: 'EU 43' }).check();
  await inspect(page, 'onlooker');
  await follow(page, 'Sign in to buy');
  await signInAtTheShop(page);
  await press(page, 'Buy now');
  await sees(page, 'EU 43 × 1');

  await page.context().clearCookies();
  await follow(page, 'Pay now');
  await signInAtTheShop(page);
  await sees(page, 'Pretend to pay');
});

test('a wrong password is told in view', async () => {
  const page = await newPage({ viewport: { width: 390, height: 720 } });
  await page.goto(`${url}/s/${(await drop({ items: sizes(), accounts: true })).id}`);
  await page.getByLabel('E-mail or phone').fill('nobody');
  await page.getByLabel('Password').fill('wrong horse');
  await page.keyboard.press('Enter');
  const isInView = async () => {
    const { y, height } = await page.getByRole('alert').boundingBox();
    return y >= 0 && y + height <= 720;
  };
  await expect.poll(isInView).toBe(true);
});

test('a hidden tab shows a turn in its title and as a notification', async () => {
  const sale = await drop({ entry: 'room', opensAt: inSeconds(3000) });
  const page = await visit(sale, 'ann', await newPage({ permissions: ['notifications'] }));
  await press(page, 'Join the line');
  await sees(page, 'This browser will notify you');
  // A headless browser hides no tab by itself.
  await page.evaluate(() => Object.defineProperty(document, 'hidden', { value: true }));
  await sale.save({ opensAt: inSeconds(-1) });
  await expect.poll(() => page.title()).toBe('It is your turn · Midnight Runner');
  const shown = async () => {
    const [registration] = await navigator.serviceWorker.getRegistrations();
    return (await registration?.getNotifications())?.map(({ title }) => title);
  };
  await expect.poll(() => page.evaluate(shown)).toEqual(['It is your turn']);
});
