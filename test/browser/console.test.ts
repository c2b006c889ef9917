import { utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { DESKTOP, inspect, press, sees, useBrowser } from '../support/browser.js';
import { card, csv, field, fill, follow, unfold } from '../support/console.js';
import { inSeconds, item, outcome } from '../support/driver.js';
import { cli, inParallel, KEYS } from '../support/flashgate.js';
import { useServer, WEBHOOK_SECRET } from '../support/loopback.js';
import { tempFolder } from '../support/processes.js';
import { useFlashgate } from '../support/profile.js';
import { hidden, workbook } from '../support/workbook.js';

const shop = await useServer((_request, response) => response.end());
const flashgate = await useFlashgate(
  { FLASHGATE_WEBHOOK_URL: shop.url, FLASHGATE_WEBHOOK_SECRET: WEBHOOK_SECRET },
  { guards: 'default' },
);
const newPage = await useBrowser();
const shoot = (page, name) => inspect(page, `console-${name}`);

async function markPaid(page, reference) {
  await press(page, 'Mark paid');
  await fill(page, "The payment's reference", reference);
  await page.keyboard.press('Enter');
}

async function signIn() {
  const page = await newPage({ viewport: DESKTOP, timezoneId: 'Asia/Shanghai' });
  await page.goto(`${flashgate.urls[0]}/admin`);
  await fill(page, 'Admin key', 'wrong');
  await press(page, 'Sign in');
  await sees(page, 'That is not the admin key.');
  await shoot(page, 'sign-in');
  await fill(page, 'Admin key', KEYS.FLASHGATE_ADMIN_KEY);
  await fill(page, 'Your name, for the action log', 'night shift');
  await press(page, 'Sign in');
  return page;
}

test('an operator runs a sale from its creation to its export', async () => {
  const page = await signIn();
  await follow(page, 'New sale');
  await unfold(page, 'Fine tuning');
  await fill(page, {
    "Name in the page's address": 'drop',
    'Name of the sale': 'Midnight <b>drop</b>',
    Opens: '2020-01-01T00:00',
    Closes: '2099-01-01T02:00',
  });
  await field(page, 'Currency').selectOption('CNY');
  for (const choice of ['Skip the pass', 'By bank transfer, or in person']) await field(page, choice).check();
  await fill(page, 'What winners are told', 'Pay at the door.');
  await shoot(page, 'new');
  await press(page, 'Save as a draft');

  await follow(page, 'Files');
  const items = card(page, 'Import items');
  await items.getByLabel('CSV file').setInputFiles(csv('货号;名称;价格;库存\nphone;手机;1999,00;1\ncase;Case;19,90;5'));
  await press(items, 'Preview');
  await sees(items, '2 to add');
  await shoot(page, 'files');
  await press(items, 'Import');
  await sees(items, 'Imported.');
  await press(page, 'Publish');
  await page.locator('.badge.open').waitFor();
  await flashgate.agreeOn('/sales/drop');
  page.questions.length = 0;
  expect((await flashgate.admin('GET', '/sales/drop')).body).toMatchObject({
    opensAt: '2019-12-31T16:00:00.000Z',
    entry: 'direct',
  });
  const sale = flashgate.handleOf('drop');
  const order = await sale.win('<i>ann</i>');

  await follow(page, 'Live');
  page.answer = false;
  await press(page, 'Pause');
  await expect.poll(async () => [page.questions.length, (await sale.status()).state]).toEqual([1, 'open']);
  page.answer = true;
  await press(page, 'Pause');
  await expect.poll(async () => outcome(await sale.buy('bob'))).toBe('paused');
  await press(page, 'Resume');
  await press(page, 'Add stock');
  await fill(page, 'Units to add', '\u200e３');
  await press(page, 'Add');
  await expect.poll(async () => (await sale.audit()).items[0]).toMatchObject({ stock: 4, available: 3 });

  await follow(page, 'Settings');
  await fill(page, 'Price 2', '9.9');
  await press(page, 'Save');
  await sees(page, 'Saved.');
  await shoot(page, 'settings');
  await flashgate.agreeOn('/sales/drop');
  expect((await flashgate.admin('GET', '/sales/drop')).body.items).toMatchObject([{ stock: 4 }, { price: '9.90' }]);

  await follow(page, 'Orders');
  await markPaid(page, 'bank-1');
  await page.locator('.badge.paid').waitFor();
  await sees(page, '<i>ann</i>');
  await press(page, 'History');
  await sees(page, 'Paid · operator');
  await shoot(page, 'orders');

  const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Download for Excel')]);
  expect(await text(await download.createReadStream())).toContain(`${order.id},phone,<i>ann</i>,1,1999.00,paid`);

  await follow(page, 'Deliveries');
  await sees(page, 'order.paid');
  await shoot(page, 'deliveries');
  await follow(page, 'Action log');
  await sees(page, 'phone Stock: 1 → 4');
  await sees(page, 'night shift paused “Midnight <b>drop</b>”');
  await shoot(page, 'log');
});

test('a rehearsal moves the charts', async () => {
  const page = await signIn();
  const crowd = process.env.SCREENSHOTS
    ? '--buyers 1500 --stock 300 --max-seconds 25'
    : '--buyers 200 --stock 40 --max-seconds 6';
  const running = cli(['rehearse', '--url', flashgate.urls[0], ...crowd.split(' ')], KEYS);
  await follow(page, 'Rehearsal');
  const stock = card(page, 'Stock');
  await sees(stock, 'Sold 0');
  await unfold(page, 'Figures for engineers');
  const drawing = () => stock.locator('canvas').evaluate((canvas) => canvas.toDataURL());
  const before = await drawing();
  await sees(card(page, 'Traffic a second'), /Requests [1-9]/);
  await sees(stock, /Sold [1-9]/);
  expect(await drawing()).not.toBe(before);
  expect((await running).code).toBe(0);
  await shoot(page, 'live');
  await follow(page, 'Sales');
  await sees(page, 'Closed');
  await shoot(page, 'sales');
});

test('rules and the block list are edited', async () => {
  const page = await signIn();
  await follow(page, 'Rules and block list');
  await fill(page, 'Limit 2', '250');
  await press(page, 'Remove');
  await press(page, 'Save');
  await sees(page, 'Saved.');
  await flashgate.agreeOn('/rules');
  expect((await flashgate.admin('GET', '/rules')).body.rules[0]).toMatchObject({ on: 'orders', per: 'ip', limit: 250 });
  await fill(page, 'Buyer', 'scalper');
  await press(page, 'Add');
  await sees(page, 'Buyers listed: 1');
  await shoot(page, 'rules');
  await press(page, 'Take off');
  await sees(page, 'scalper: not listed');
});

async function openSale(sale, tab) {
  const page = await signIn();
  await page.getByRole('link', { name: 'New sale' }).waitFor();
  await page.goto(`${flashgate.urls[0]}/admin#/sales/${sale.id}/${tab}`);
  return page;
}
const stored = (sale) =>
  flashgate.agreeOn(`/sales/${sale.id}`).then(async () => (await flashgate.admin('GET', `/sales/${sale.id}`)).body);

test('a cancellation of an order that has since been paid is refused, and then leaves a refund', async () => {
  const sale = await flashgate.createSale();
  const order = await sale.win('ann');
  const page = await openSale(sale, 'orders');
  await page.locator('.badge.held').waitFor();
  await page.route(/cancel$/, (route) => flashgate.pay(order).then(() => route.continue()), { times: 1 });
  await press(page, 'Cancel');
  await sees(page, 'is paid now');
  await page.locator('.badge.paid').waitFor();
  await press(page, 'Cancel');
  await page.locator('.badge.refund_due').waitFor();

  await flashgate.cancel(await sale.win('bob'));
  await markPaid(page, 'bank-2');
  await expect.poll(() => page.locator('.badge.refund_due').count()).toBe(2);
});

test("saving the settings undoes nobody else's change, and a conflict is shown", async () => {
  const sale = await flashgate.createSale();
  const page = await openSale(sale, 'edit');
  await fill(page, { 'Name of the sale': 'Renamed', 'Item 1': 'Handset' });
  await sale.save({ holdSeconds: 300, items: [item({ stock: 50 })] });
  await press(page, 'Save');
  await sees(page, 'Saved.');
  expect(await stored(sale)).toMatchObject({
    name: 'Renamed',
    holdSeconds: 300,
    items: [{ name: 'Handset', stock: 50 }],
  });

  await fill(page, 'Stock 1', '٦٠');
  await sale.save({ items: [item({ stock: 70 })] });
  await press(page, 'Save');
  await sees(page, 'phone stock is now 70');
  await shoot(page, 'conflict');
  await press(page, 'Drop my edits and show the latest');
  await expect.poll(() => page.getByLabel('Stock 1').inputValue()).toBe('70');
});

test("saving the rules undoes nobody else's change", async () => {
  const rule = (name, limit) => ({ name, on: 'reads', per: 'all', algorithm: 'token_bucket', limit });
  await flashgate.setRules([rule('a', 1000), rule('b', 1000)]);
  const page = await signIn();
  await follow(page, 'Rules and block list');
  await fill(page, 'Limit 1', '2.000');
  await flashgate.setRules([rule('a', 1000), rule('b', 3000)]);
  await press(page, 'Save');
  await sees(page, 'in digits only');
  await fill(page, 'Limit 1', '2000');
  await press(page, 'Save');
  await sees(page, 'Saved.');
  await flashgate.agreeOn('/rules');
  expect((await flashgate.admin('GET', '/rules')).body.rules).toEqual([rule('a', 2000), rule('b', 3000)]);
});

test('the settings refuse a taken SKU and an ambiguous count, and a zone moves no time', async () => {
  const sale = await flashgate.createSale();
  const before = await stored(sale);
  const page = await openSale(sale, 'edit');
  await press(page, 'Add an item');
  await page.locator('.item summary').last().click();
  await fill(page, { 'SKU 2': 'phone', 'Item 2': 'Other', 'Price 2': '1', 'Stock 2': '1.000' });
  await press(page, 'Save');
  await sees(page, 'in digits only');
  await sees(page, 'Another item has this SKU.');
  await fill(page, { 'SKU 2': 'other', 'Stock 2': '1000' });
  await page.getByLabel('Time zone').selectOption('Europe/Berlin');
  await press(page, 'Save');
  await sees(page, 'Saved.');
  expect(await stored(sale)).toMatchObject({
    ...before,
    timeZone: 'Europe/Berlin',
    items: [before.items[0], { stock: 1000 }],
  });
  await page.reload();
  expect(await page.getByLabel('Time zone').inputValue()).toBe('Europe/Berlin');
});

test('a file with foreign headers and charset is assigned, previewed as read, and imported', async () => {
  const sale = await flashgate.createSale({ items: [] });
  const page = await openSale(sale, 'files');
  const items = card(page, 'Import items');
  await items
    .getByLabel('CSV file')
    .setInputFiles(csv(Buffer.from('Artikel;Name;Preis;Stock;Farbe\nA1;M\xfctze;19,90;30;rot', 'latin1')));
  await press(items, 'Preview');
  await sees(items, 'Row 2 is not valid utf-8');
  await items.getByLabel('Charset').selectOption('windows-1252');
  await press(items, 'Preview');
  await items.getByLabel('Artikel').selectOption('sku');
  await sees(items, 'column price');
  await items.getByLabel('Preis').selectOption('price');
  await items.getByRole('cell', { name: 'Mütze' }).waitFor();
  await shoot(page, 'assign');
  await press(items, 'Import');
  await sees(items, 'Imported.');
  expect((await stored(sale)).items).toMatchObject([{ sku: 'A1', name: 'Mütze', price: '19.90', stock: 30 }]);
});

test('an operator sees demand before the opening, and generates presale codes', async () => {
  const items = [item({ sku: 'M', stock: 2 }), item({ sku: 'L', stock: 5 })];
  const sale = await flashgate.createSale({ name: 'Presale', entry: 'room', opensAt: inSeconds(3000), items });
  for (const buyer of ['ann', 'bob', 'cat']) await sale.choose(buyer, [{ sku: 'M' }]);
  const page = await signIn();
  await follow(page, 'Presale');
  await card(page, 'Items').getByRole('cell', { name: '1.5×' }).waitFor();
  await shoot(page, 'demand');

  await follow(page, 'Files');
  await fill(page, 'Number of new codes', '3');
  const downloading = page.waitForEvent('download');
  await press(page, 'Generate and download');
  const [code] = /\w{4}-\w{4}-\w{4}/.exec(await text(await (await downloading).createReadStream()));
  await expect
    .poll(async () => outcome(await sale.join('dan', { json: { code, lines: [{ sku: 'M' }] } })))
    .toBe('waiting');
  await sees(page, '3 codes; 1 of 3 uses taken.');
  await shoot(page, 'codes');
});

test('orders that are left open follow the sale, are found by a part, and page both ways', async () => {
  await flashgate.setRules([]);
  const sale = await flashgate.createSale({ stock: 100 });
  const page = await openSale(sale, 'orders');
  await sees(page, 'None.');
  const anna = await sale.win('anna@example.com');
  await sees(page, 'anna@example.com');
  await inParallel(50, 10, (index) => sale.win(`buyer-${index}`));
  const rows = () => page.locator('.orders > li').count();
  await press(page, 'Older');
  await expect.poll(rows).toBe(1);
  await press(page, 'Newer');
  await expect.poll(rows).toBe(50);
  for (const [part, count] of [
    ['Anna', 1],
    ['nobody', 0],
    [anna.id.slice(-12, -2), 1],
  ]) {
    await fill(page, 'Name, address, order number or reference', part);
    await press(page, 'Search');
    await expect.poll(rows).toBe(count);
  }
});

test("the log's last page has a way back", async () => {
  const sale = await flashgate.createSale();
  for (let edits = 0; edits < 100; edits++) await flashgate.admin('POST', `/sales/${sale.id}/resume`);
  const page = await signIn();
  await follow(page, 'Action log');
  await press(page, 'Older');
  await page.getByTitle(`PUT /v1/admin/sales/${sale.id}`).waitFor();
  await expect.poll(() => page.getByRole('button', { name: 'Older' }).count()).toBe(0);
  await press(page, 'Newer');
  await page.getByRole('button', { name: 'Older' }).waitFor();
});

test("Live shows this sale's traffic alone, and a refused purchase is no purchase", async () => {
  const [other, sale] = [await flashgate.createSale(), await flashgate.createSale()];
  for (const buyer of ['ann', 'bob', 'cat']) await other.win(buyer);
  await sale.post('pause');
  for (const buyer of ['ann', 'bob']) await sale.send(buyer);
  const page = await openSale(sale, 'live');
  await unfold(page, 'Figures for engineers');
  await expect.poll(async () => (await page.locator('dd').allTextContents()).slice(4, 7)).toEqual(['0', '2', '2']);
  await sees(card(page, 'Refusals'), 'The sale is paused.');
});

test('faults in the settings name their row and cause, in Chinese too, and the currency can change', async () => {
  const items = [1, 2, 3, 4, 5].map((number) => item({ sku: `item-${number}` }));
  const sale = await flashgate.createSale({ items, timeZone: 'Europe/Berlin' });
  const page = await openSale(sale, 'edit');
  await fill(page, { 'Price 5': '1,990', Closes: '2093-03-29T02:30' });
  await press(page, 'Save');
  await sees(page.locator('.item').last(), 'Write the amount in digits, as in 19.90.');
  await sees(page.locator('label', { hasText: 'Closes' }), 'The clocks skip this time');
  await fill(page, { 'Price 5': '19,90', Closes: '2093-03-29T04:30' });
  await field(page, 'Currency').selectOption('EUR');
  await press(page, 'Save');
  await sees(page, 'Saved.');
  expect(await stored(sale)).toMatchObject({ currency: 'EUR', closesAt: '2093-03-29T02:30:00.000Z' });

  await sale.win('ann', { sku: 'item-1' });
  await press(page, '中文');
  await fill(page, '库存 1', '0');
  await press(page, '保存');
  await sees(page, '库存不能少于待付款');
});

test('an upload asks about a missing header and hidden rows, and says when nothing would change', async () => {
  const sale = await flashgate.createSale();
  const page = await openSale(sale, 'files');
  const items = card(page, 'Import items');
  await items.getByLabel('CSV file').setInputFiles(csv('SKU;Name;Preis\nphone;Phone;9,90'));
  await press(items, 'Preview');
  await sees(items, 'Nothing would change: the items already have these values. Columns not used: Preis.');

  const list = card(page, 'Allow-list');
  await list.getByLabel('CSV file').setInputFiles(csv(workbook([['ann'], hidden(['bob']), ['cy']])));
  await press(list, 'Preview');
  await list.getByLabel('Header row').selectOption('false');
  await list.getByLabel('Which rows do you mean?').selectOption('include');
  await sees(list, 'Hidden rows included: 1.');
  await list.getByLabel('Which rows do you mean?').selectOption('skip');
  await sees(list, 'Hidden rows left out: 1.');
  await sees(list, 'Read from the sheet “Items”.');
  await shoot(page, 'hidden-rows');
  await press(list, 'Import');
  await sees(list, 'Imported.');
  expect((await flashgate.admin('GET', `/sales/${sale.id}/allow-list`)).body.count).toBe(2);
});

test('a file that was corrected on disk is previewed again', async () => {
  const page = await openSale(await flashgate.createSale(), 'files');
  const items = card(page, 'Import items');
  const file = join(tempFolder('upload'), 'items.csv');
  writeFileSync(file, 'sku,stock\nphone,many');
  await items.getByLabel('CSV file').setInputFiles(file);
  await press(items, 'Preview');
  await sees(items, 'Row 2');
  writeFileSync(file, 'sku,stock\nphone,25');
  utimesSync(file, 1, 1);
  await press(items, 'Preview');
  await sees(items, 'Choose it again.');
  await items.getByLabel('CSV file').setInputFiles(file);
  await press(items, 'Preview');
  await sees(items, 'phone stock: 10 → 25');
});

test('a draft is previewed, published, copied and archived, and the shop gets its look', async () => {
  const sale = await flashgate.createSale({ name: 'Spring drop', draft: true, accounts: true, paymentNote: 'Cash.' });
  const page = await openSale(sale, 'edit');
  const [preview] = await Promise.all([page.waitForEvent('popup'), follow(page, 'Preview')]);
  await sees(preview, 'This is a preview.');
  await inspect(preview, 'preview');
  await preview.close();
  await press(page, 'Publish');
  await expect.poll(async () => (await sale.status()).state).toBe('open');

  await page.getByLabel('The copy opens').fill('2090-06-01T20:00');
  await press(page, 'Copy');
  await page.locator('.badge.draft').waitFor();
  await press(page, 'Archive');
  await sees(page, 'Take out of the archive');
  await follow(page, 'Sales');
  await sees(page, 'Spring drop');
  expect(await page.getByText('1 Jun 2090').count()).toBe(0);
  await press(page, 'Show the archive');
  await sees(page, '1 Jun 2090');

  await follow(page, 'Look');
  await fill(page, "The shop's name", 'North Shop');
  await press(page, 'Save');
  await sees(page, 'Saved.');
  await shoot(page, 'look');
  await expect.poll(async () => (await flashgate.call('GET', '/s/')).text).toContain('North Shop');
});

test('the rules recover by themselves from a restart, and claim nothing meanwhile', async () => {
  await flashgate.admin('PUT', '/block-list/scalper');
  const page = await signIn();
  await sees(page, 'New sale');
  const [node] = flashgate.apis;
  await node.stop('SIGTERM');
  await follow(page, 'Rules and block list');
  await sees(page, 'Flashgate does not answer');
  expect(await page.getByText('No list').count()).toBe(0);
  await node.start();
  await sees(page, 'Buyers listed: 1');
  await sees(page, 'Add a rule');
  await expect.poll(() => page.getByText('Flashgate does not answer').count()).toBe(0);
});
