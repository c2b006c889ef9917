import { expect, test } from 'vitest';
import { DESKTOP, inspect, press, sees } from '../support/browser.js';
import { item } from '../support/driver.js';
import { CLI, KEYS } from '../support/flashgate.js';
import { startSmtpServer, withAddress } from '../support/mail.js';
import { freePort, launch, until } from '../support/processes.js';
import { forThisTest, use } from '../support/profile.js';
import { startAlipay } from '../support/providers/alipay.js';
import { startStripe } from '../support/providers/stripe.js';
import { startWeChat } from '../support/providers/wechat.js';
import { useStorefront } from '../support/storefront.js';

const [stripe, alipay, wechat, smtp] = await Promise.all([
  use(startStripe()),
  use(startAlipay()),
  use(startWeChat()),
  use(startSmtpServer()),
]);
const { newPage, flashgate, url, drop, visit } = await useStorefront({
  ...stripe.env,
  ...alipay.env,
  ...wechat.env,
  ...smtp.env,
});
stripe.notifyUrl = `${url}/v1/payments/stripe/notifications`;

const PHONE = { userAgent: 'Mozilla/5.0 (iPhone) Mobile/15E148' };
const IN_WECHAT = { userAgent: `${PHONE.userAgent} MicroMessenger/8.0` };
const ADDRESS = {
  'Full name': '李安',
  'Phone number': '13800000000',
  'Street and number': '文一路 1 号',
};
const latest = ({ payments }) => [...payments.values()].at(-1);
const payOnThePage = (page) => press(page, 'Pay 13900 cents');

async function scanTheCode(page) {
  await sees(page, 'Scan this with WeChat');
  await inspect(page, 'qr-code');
  await wechat.notify(wechat.pay(latest(wechat)));
}

async function payThroughTheBridge(page) {
  const {
    appId,
    timeStamp,
    nonceStr,
    package: prepay,
    paySign,
  } = await (await page.waitForFunction(() => window.invoked)).jsonValue();
  expect(wechat.merchant.verifies(`${appId}\n${timeStamp}\n${nonceStr}\n${prepay}\n`, paySign)).toBe(true);
  await wechat.notify(wechat.pay(latest(wechat)));
}

async function winAndGiveAddress(buyer, device) {
  const fields = {
    currency: 'CNY',
    checkoutUrl: undefined,
    shipTo: ['DE', 'CN'],
    shippingFee: '10',
    questions: [{ label: 'Gift note' }],
  };
  const sale = await drop({ ...fields, payWith: ['stripe', 'alipay', 'wechat'] });
  const page = await newPage(device);
  await page.addInitScript(() =>
    Object.assign(window, { WeixinJSBridge: { invoke: (_action, invoked) => Object.assign(window, { invoked }) } }),
  );
  await visit(sale, buyer, page, withAddress(buyer).bearer);
  await sees(page.locator('.action'), 'CN¥139');
  await press(page, 'Buy now');
  await page.getByLabel('Country or region').selectOption('CN');
  for (const [label, value] of Object.entries(ADDRESS)) await page.getByLabel(label).fill(value);
  for (const [name, place] of Object.entries({ region: '浙江省', city: '杭州市', district: '西湖区' }))
    await page.locator(`select[name=${name}]`).selectOption(place);
  if (buyer === 'ann') await inspect(page, 'details');
  await press(page, 'Save and go on');
  await sees(page, '浙江省, 杭州市, 西湖区');
  if (buyer === 'ann') await inspect(page, 'ways-to-pay');
  return { sale, page };
}

test.each([
  ['Pay by card', undefined, 'ann', PHONE, stripe, payOnThePage],
  ['Pay with Alipay', 'alipay.trade.page.pay', 'bob', { viewport: DESKTOP }, alipay, payOnThePage],
  ['Pay with Alipay', 'alipay.trade.wap.pay', 'cat', PHONE, alipay, payOnThePage],
  ['Pay with WeChat Pay', 'native', 'dan', { viewport: DESKTOP }, wechat, scanTheCode],
  ['Pay with WeChat Pay', 'h5', 'eve', PHONE, wechat, payOnThePage],
  ['Pay with WeChat Pay', 'jsapi', 'fay', IN_WECHAT, wechat, payThroughTheBridge],
])('a winner gives an address, and gets a receipt: %s %s', async (button, way, buyer, device, standIn, pay) => {
  const { sale, page } = await winAndGiveAddress(buyer, device);
  await press(page, button);
  await pay(page);
  await sees(page, 'Paid. It is yours.');
  expect(latest(standIn).way).toBe(way);
  expect((await smtp.next(`${buyer}@buyers.test`, /Your receipt/)).text).toContain('Total  CN¥139');
  expect((await flashgate.admin('GET', `/sales/${sale.id}/orders.csv`)).text).toContain(
    `李安,${buyer}@buyers.test,13800000000,CN,浙江省,杭州市,西湖区,文一路 1 号`,
  );
});

test('an operator adds a question, sees the address, and refunds from the console', async () => {
  const { sale, page: buyersPage } = await winAndGiveAddress('gil');
  await press(buyersPage, 'Pay by card');
  await payOnThePage(buyersPage);
  const page = await newPage({ viewport: DESKTOP });
  await page.goto(`${url}/admin#/sales/${sale.id}/edit`);
  await page.getByLabel('Admin key').fill(KEYS.FLASHGATE_ADMIN_KEY);
  await press(page, 'Sign in');
  await press(page, 'Ask winners a question');
  await page.getByLabel('Question 2').fill('Glaze');
  for (const [index, answer] of ['blue', 'white'].entries())
    await page
      .getByLabel(`Answer ${index + 1}`)
      .last()
      .fill(answer);
  await page.getByLabel('It must be answered').last().check();
  await press(page, 'Save');
  await sees(page, 'Saved.');
  const questions = [{ label: 'Gift note' }, { label: 'Glaze', required: true, choices: ['blue', 'white'] }];
  await expect
    .poll(async () => (await flashgate.call('GET', sale.path)).body)
    .toMatchObject({ questions, shipTo: ['DE', 'CN'] });
  await page.getByRole('link', { name: 'Orders', exact: true }).click();
  await sees(page, '文一路 1 号');
  await press(page, 'Refund');
  await page.getByLabel('Refund', { exact: false }).getByRole('combobox').selectOption('amount');
  await page.getByLabel('Amount (CNY)').fill('9,50');
  await page.getByRole('button', { name: 'Make the refund' }).dblclick();
  await sees(page, '9.50 refunded');
  await sees(buyersPage, 'CN¥9.50');
  await press(page, 'Refund');
  await page.getByLabel('Put the units back on sale').check();
  await inspect(page, 'console-refund');
  await press(page, 'Make the refund');
  await sees(buyersPage, 'Your payment was refunded.');
  await inspect(buyersPage, 'refunded');
  expect(latest(stripe).refunds.map(({ cents }) => cents)).toEqual([950, 12_950]);
  expect((await sale.counts())[0].sold).toBe(0);
  await page.getByRole('link', { name: 'Payments' }).click();
  await page.locator('.badge.refunded').waitFor();
  await inspect(page, 'console-payments');

  await stripe.notify({ ...latest(stripe), id: `${latest(stripe).id.slice(0, -4)}ffff`, refunds: [] });
  await page.getByRole('link', { name: 'Payment providers' }).click();
  await press(page, 'Check now');
  await sees(page, 'WeChat Pay: Works');
  await sees(page, 'A provider has taken money that matches no payment.');
  await inspect(page, 'console-providers');
  await press(page, 'Dealt with');
  await page.getByRole('alert').waitFor({ state: 'detached' });
});

test('a buyer reads that a debit is on its way, and confirms a free order', async () => {
  const { page } = await winAndGiveAddress('hal');
  const salePage = page.url();
  await press(page, 'Pay by card');
  await page.getByRole('button', { name: 'Pay 13900 cents' }).waitFor();
  await stripe.notify(Object.assign(latest(stripe), { isDebit: true }));
  await page.goto(salePage);
  await sees(page, 'Your payment is on its way.');
  await inspect(page, 'payment-pending');

  const free = await drop({ checkoutUrl: undefined, payWith: ['stripe'], items: [item({ price: '0' })] });
  await visit(free, 'hal', page);
  await press(page, 'Buy now');
  await press(page, 'Confirm my order');
  await sees(page, 'Confirmed. It is yours.');
});

test("the form has each country's own fields, takes what is pasted, and points at a wrong postal code", async () => {
  const sale = await drop({
    checkoutUrl: undefined,
    payWith: ['stripe'],
    asksContact: true,
    shipTo: ['DE', 'CW', 'CN'],
  });
  const page = await newPage();
  await page.route('**/details-step-*.js', (route) => route.abort(), { times: 1 });
  await visit(sale, 'gus', page, withAddress('gus').bearer);
  await press(page, 'Buy now');
  await sees(page, 'We cannot reach the sale.');
  await page.route('**/details', (route) => route.abort(), { times: 2 });
  await press(page, 'Load the page again');
  await sees(page, 'We cannot read your details just now');
  expect(await page.getByLabel('E-mail address').inputValue()).toBe('gus@buyers.test');

  const addressLabelsIn = async (country) => {
    await page.getByLabel('Country or region').selectOption(country);
    return (await page.locator('form label:has(input)').allInnerTexts()).slice(3);
  };
  expect(await addressLabelsIn('CW')).toEqual(['Street and number', 'Town or city']);
  expect(await addressLabelsIn('CN')).toEqual(['Postal code (optional)', 'Street and number']);
  expect(await addressLabelsIn('DE')).toEqual(['Street and number', 'Postal code', 'Town or city']);
  const pasted = {
    'Full name': 'Gus\u00a0Lee',
    'E-mail address': 'Gus Lee <gus@buyers.test>',
    'Phone number': '\u202d(+49) 30 1234567\u202c',
    Street: 'Hauptstraße 1',
    Postal: 'x',
    Town: 'Berlin',
  };
  for (const [label, value] of Object.entries(pasted)) await page.getByLabel(label).fill(value);
  await press(page, 'Save and go on');
  expect(await page.locator('input:invalid:focus').getAttribute('name')).toBe('postalCode');
  await inspect(page, 'details-germany');
  await page.getByLabel('Postal').fill('D-１０１１５');
  await page.keyboard.press('Enter');
  await sees(page, 'Gus Lee, gus@buyers.test, (+49) 30 1234567 Hauptstraße 1, 10115, Berlin, DE');
});

test('the demo sells with no shop: a code from its mail page, an address, and its pretend provider', async () => {
  const demo = await forThisTest(
    launch(process.execPath, [CLI, 'demo'], { env: { FLASHGATE_PORT: await freePort() } }),
  );
  const [, list, mail] = await until('the addresses', () =>
    /The sales +(\S+)\s+The mail +(\S+)\s+The texts/.exec(demo.output),
  );
  const page = await newPage();
  await page.goto(list);
  await sees(page, 'Fair line');
  await inspect(page, 'demo-list');
  await page.getByRole('link', { name: 'Stoneware mug' }).click();
  await page.getByLabel('E-mail address').fill('mailto:ann@buyers.test');
  await press(page, 'Send me a code');
  const mailPage = async () => (await page.request.get(mail)).text();
  await page
    .getByLabel('Code from the mail')
    .fill((await until('the code', async () => /(\d{8}) is your/.exec(await mailPage())))[1]);
  await press(page, 'Log in');
  await press(page, 'Buy now');
  const typed = {
    'Full name': 'Ann Lee',
    'E-mail address': 'ann@buyers.test',
    Street: '1 Main St',
    Town: 'Albany',
    'State or province': 'NY',
    Postal: '12207',
  };
  for (const [label, value] of Object.entries(typed)) await page.getByLabel(label).fill(value);
  await press(page, 'Save and go on');
  await press(page, 'Pay by card');
  await press(page, 'Pretend to pay 34.00 USD');
  await sees(page, 'Paid. It is yours.');
  await expect.poll(mailPage).toContain('Your receipt');

  await page.goto(list);
  await page.getByRole('link', { name: 'Daily deal' }).first().click();
  await page.getByLabel('Phone number').fill('138 0013 8000');
  await press(page, 'Send me a code');
  await expect
    .poll(async () => (await page.request.get(mail.replace('mail', 'texts'))).text())
    .toMatch(/\d{6} is your sign-in code/);
});
