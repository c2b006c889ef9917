import { expect, test } from 'vitest';
import { inspect, press, sees } from '../support/browser.js';
import { csv, field, fill, follow, openConsole } from '../support/console.js';
import { use } from '../support/profile.js';
import { startAlipay } from '../support/providers/alipay.js';
import { startWeChat } from '../support/providers/wechat.js';
import { dayIn, ZONE } from '../support/series.js';
import { useStorefront } from '../support/storefront.js';
import { useTexts } from '../support/texts.js';

const [texts, alipay, wechat] = await Promise.all([useTexts('aliyun'), use(startAlipay()), use(startWeChat())]);
const { newPage, flashgate, url, drop } = await useStorefront({ ...texts.env, ...alipay.env, ...wechat.env });
const PHONE = { locale: 'zh-CN', userAgent: 'Mozilla/5.0 (iPhone) Mobile/15E148' };

test('in Chinese, a series goes from the console through a text code and Alipay to a parcel, and holds its daily limit', async () => {
  await flashgate.admin('PUT', '/storefront', { timeZone: ZONE });
  const page = await openConsole(newPage, `${url}/admin`, { timezoneId: ZONE });
  await press(page, '中文');
  await follow(page, '短信');
  await field(page, '添加国家或地区').selectOption('CN');
  await press(page, '保存');
  await sees(page, '已保存');
  await fill(page, '手机号', '13900000001');
  await press(page, '发送测试短信');
  await sees(page, '短信平台已受理');
  await inspect(page, 'console-texts');
  await follow(page, '活动');
  await follow(page, '新建每日场次');
  await press(page, '添加商品');
  await press(page, '添加场次');
  await fill(page, {
    活动名称: '每日秒杀',
    '商品 1': '茶杯',
    '价格 1': '9.9',
    '库存 1': '20',
    '开始时间 3': '11:00',
    每场时长: '5',
    每人每天限购: '1',
  });
  await field(page, '币种').selectOption('CNY');
  for (const choice of ['短信验证码', '支付宝', '需要发货']) await field(page, choice).check();
  await field(page, '添加国家或地区 1').selectOption('CN');
  await inspect(page, 'console-new-series');
  await press(page, '开始排期');
  await page
    .getByRole('listitem', { name: dayIn(0) })
    .getByText('20:00')
    .click();
  await press(page, '跳过');
  await sees(page, '已跳过');
  await inspect(page, 'console-calendar');

  const phone = await newPage(PHONE);
  await phone.goto(`${url}/s/`);
  await expect.poll(() => phone.locator('li.card').count()).toBe(4);
  await inspect(phone, 'slots');
  await follow(phone, '每日秒杀');
  await fill(phone, '手机号', '138 0013 8000');
  await press(phone, '发送验证码');
  await fill(phone, '短信验证码', await texts.codeFor('+8613800138000'));
  await inspect(phone, 'text-code');
  await press(phone, '登录');
  await press(phone, '立即抢购');
  await texts.next('+8613800138000', /抢到了 每日秒杀/);
  await phone.locator('[name=name]').fill('李安');
  for (const [name, place] of Object.entries({ region: '浙江省', city: '杭州市', district: '西湖区' }))
    await phone.locator(`select[name=${name}]`).selectOption(place);
  await phone.locator('[name=street]').fill('文一路 1 号');
  await inspect(phone, 'china-address');
  await phone.locator('form .primary').click();
  await phone.getByRole('button', { name: '支付宝' }).click();
  await press(phone, 'Pay 990 cents');
  await sees(phone, '付款成功');

  await follow(page, '订单');
  await sees(page, '浙江省, 杭州市, 西湖区');
  await press(page, '标记已发货');
  await fill(page, { 快递公司: '顺丰', 运单号: 'SF1001' });
  await press(page, '保存并通知买家');
  await sees(phone, 'SF1001');
  await follow(page, '报告');
  await sees(page, '¥9.90');
  await inspect(page, 'console-series-report');
  await follow(page, '导入');
  await page
    .locator('[type=file]')
    .setInputFiles(csv(`日期,场次,货号,名称,价格,库存\n${dayIn(3)},10:00,pot,茶壶,19,5`));
  await press(page, '预览');
  await sees(page, '茶壶 × 5');

  await phone.goto(`${url}/s/`);
  await phone.getByRole('link', { name: '每日秒杀' }).nth(1).click();
  await press(phone, '立即抢购');
  await sees(phone, '已达每日限购 1 件');
  await inspect(phone, 'daily-limit');
});

test('inside WeChat one tap signs in, and a winner reaches their order in the browser without their account', async () => {
  const sale = await drop({
    currency: 'CNY',
    accounts: true,
    signInWith: ['wechat'],
    loginUrl: undefined,
    checkoutUrl: undefined,
    payWith: ['alipay'],
  });
  const inside = await newPage({ userAgent: `${PHONE.userAgent} MicroMessenger/8.0` });
  await inside.goto(`${url}/s/${sale.id}?code=one-time&state=someone-elses`);
  await press(inside, 'Sign in with WeChat');
  await sees(inside, 'Signed in as a WeChat user');
  await press(inside, 'Buy now');
  await press(inside, 'Pay with Alipay');
  await sees(inside, 'open this page in your browser');
  await inspect(inside, 'leaving-wechat');

  const browser = await newPage({ userAgent: PHONE.userAgent });
  await browser.goto(inside.url());
  await sees(browser, 'It is yours. Pay to keep it.');
  await inspect(browser, 'linked-order');
  await press(browser, 'Pay with Alipay');
  await press(browser, 'Pay 12900 cents');
  await Promise.all([browser, inside].map((page) => sees(page, 'Paid. It is yours.')));
  await press(browser, "Go to the sale's page");
  await sees(browser, 'Open this page in WeChat to sign in.');
});
