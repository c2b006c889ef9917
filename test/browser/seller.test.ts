import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { inspect, press, sees, useBrowser } from '../support/browser.js';
import { card, csv, field, fill, follow, openConsole, unfold } from '../support/console.js';
import { item } from '../support/driver.js';
import { codeIn, startSmtpServer } from '../support/mail.js';
import { photoOf } from '../support/pictures.js';
import { use, useFlashgate } from '../support/profile.js';
import { startStripe } from '../support/providers/stripe.js';

const [stripe, smtp] = await Promise.all([use(startStripe()), use(startSmtpServer())]);
const flashgate = await useFlashgate({ ...stripe.env, ...smtp.env });
const [url] = flashgate.urls;
stripe.notifyUrl = `${url}/v1/payments/stripe/notifications`;
const newPage = await useBrowser();
const open = (hash = '') => openConsole(newPage, `${url}/admin${hash}`, { timezoneId: 'Europe/Berlin' });

test('a seller goes from an empty console to a parcel in the post, and types no URL, id or syntax', async () => {
  const page = await open();
  await follow(page, 'New sale');
  await fill(page, 'Name of the sale', 'Spring kiln');
  await field(page, 'Currency').selectOption('EUR');
  const photos = await Promise.all(
    Array.from({ length: 40 }, async (_photo, index) => ({
      name: `Bowl_${index + 1}.jpg`,
      mimeType: 'image/jpeg',
      buffer: await photoOf(index).jpeg().toBuffer(),
    })),
  );
  await field(page, 'Drop or choose photos: each becomes an item').setInputFiles([
    ...photos,
    { ...csv('no picture'), name: 'notes.jpg' },
  ]);
  await sees(page, 'notes.jpg: Only a JPEG, PNG or WebP');
  await fill(page, {
    'One price for all': '24,50',
    Opens: '2020-03-01T18:00',
    Closes: '2099-03-01T18:00',
    'Different items in one order': '3',
  });
  await field(page, 'Stripe').check();
  await field(page, 'Ship it').check();
  await field(page, 'Add a country 1').selectOption({ label: 'Germany' });
  await press(page, 'Add a zone with another fee');
  await field(page, 'Add a country 2').selectOption({ label: 'European Union' });
  await fill(page, { 'Shipping fee 1': '4.90', 'Shipping fee 2': '12' });
  await page.reload();
  await inspect(page, 'seller-form');
  await press(page, 'Save as a draft');
  await page.locator('.badge.draft').waitFor();
  await press(page, 'Publish');
  await page.locator('.badge.open').waitFor();

  const phone = await newPage({ isMobile: true, hasTouch: true });
  await phone.goto(`${url}/s/`);
  await follow(phone, 'Spring kiln');
  await fill(phone, 'E-mail address', 'ann@buyers.test');
  await press(phone, 'Send me a code');
  await fill(phone, 'Code from the mail', codeIn(await smtp.next('ann@buyers.test', /sign-in code/)));
  await press(phone, 'Log in');
  for (const name of ['Bowl 2', 'Bowl 40']) await phone.getByRole('checkbox', { name: `${name} €` }).check();
  await sees(phone, 'Choose where to ship it');
  await phone.getByLabel('Ship to').selectOption({ label: 'France' });
  await sees(phone.locator('.action'), '€61');
  expect(
    await phone
      .locator('.picker img')
      .last()
      .evaluate((image) => image.decode().then(() => image.naturalWidth)),
  ).toBe(480);
  await inspect(phone, 'seller-buyer');
  await press(phone, 'Buy now');
  await fill(phone, {
    'Full name': 'Ann <b>Petit</b>',
    'Street and number': '1 rue Haute',
    'Postal code': '69001',
    'Town or city': 'Lyon',
  });
  await press(phone, 'Save and go on');
  await press(phone, 'Pay by card');
  await press(phone, 'Pay 6100 cents');
  await sees(phone, 'Paid. It is yours.');

  await follow(page, 'Live');
  await expect.poll(() => page.locator('dd').allTextContents()).toEqual(['2', '0', '38', '€61', '1']);
  await inspect(page, 'seller-live');
  await follow(page, 'Shipping');
  await press(page, 'Correct details');
  await fill(page, { 'Street and number': '11 rue Haute', 'Postal code': '69' });
  await press(page, 'Save');
  await sees(page, 'Please check this: Postal code.');
  await inspect(page, 'seller-correction');
  await fill(page, 'Postal code', '69002');
  await press(page, 'Save');
  await sees(page, '11 rue Haute, 69002');
  await press(page, 'Refund');
  await card(page, 'Make the refund').getByRole('combobox').selectOption({ label: 'Some items' });
  await fill(page, 'Bowl 40 (up to 1)', '1');
  await press(page, 'Make the refund');
  await sees(page, '€24.50 refunded');

  await press(page, 'Packing slips');
  await page.locator('.slip').waitFor();
  await inspect(page, 'seller-slips');
  await page.emulateMedia({ media: 'print' });
  expect(await page.locator('body').innerText()).toMatch(
    /^Spring kiln\s+Order [\d-]+\s+Ann <b>Petit<\/b>\n11 rue Haute\n69002\nLyon\nFrance\s+1 × Bowl 2\s*$/,
  );
  await page.emulateMedia({ media: null });
  await press(page, 'Close');
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    press(page, "Download for a carrier's program"),
  ]);
  const parcels = await text(await download.createReadStream());
  const tracking = card(page, 'Tracking numbers from a file');
  await tracking.getByLabel('CSV file').setInputFiles(csv(parcels.replace(/,,\s*$/, ',DHL,JD0146')));
  await press(tracking, 'Preview');
  await sees(tracking, '1 to mark as shipped');
  await inspect(page, 'seller-shipping');
  await press(tracking, 'Import');
  await sees(phone, 'Shipped. It is on its way to you.');
  await sees(phone, 'JD0146');
  await inspect(phone, 'seller-shipped');
  expect((await smtp.next('ann@buyers.test', /On its way/)).text).toContain('JD0146');

  await follow(page, 'All orders');
  await fill(page, 'Name, address, order number or reference', 'petit');
  await press(page, 'Search');
  await press(page, 'Change tracking');
  await fill(page, 'Tracking link', 'dhl.example/JD0146');
  await inspect(page, 'seller-all-orders');
  await press(page, 'Save, and tell the buyer');
  await phone.getByRole('link', { name: 'Track the parcel' }).waitFor();
  await follow(page, 'Action log');
  await sees(page, "Someone downloaded buyers' data of “Spring kiln”");
  await sees(page, /Someone refunded order \d{3}-\d{4}/);
  await inspect(page, 'seller-log');
});

test("a sale with the form's defaults is a draft, and Publish names what is missing", async () => {
  const page = await open('#/new');
  await press(page, 'Save as a draft');
  await sees(page, 'Please correct the marked fields.');
  await expect.poll(() => page.locator(':focus').getAttribute('aria-label')).toBe('Name of the sale');
  await inspect(page, 'seller-faults');
  await fill(page, { 'Name of the sale': '空空', Opens: '2020-03-01T18:00', Closes: '2020-03-02T18:00' });
  await field(page, 'Currency').selectOption('CNY');
  await field(page, 'With an account here').uncheck();
  await field(page, 'A raffle').check();
  await unfold(page, 'Fine tuning');
  await press(page, 'Save as a draft');
  await press(page, 'Publish');
  await expect
    .poll(() => page.getByRole('alert').getByRole('listitem').allTextContents())
    .toEqual([
      'Nothing is in stock.',
      'Buyers have no way to sign in.',
      'Buyers have no way to pay.',
      'Its closing time has passed.',
    ]);
  await inspect(page, 'seller-gaps');
  const { body } = await flashgate.admin('GET', `/sales/${page.url().split('/').at(-2)}`);
  expect(body).toMatchObject({ draft: true, entry: 'raffle', holdSeconds: 86_400 });
});

test('an edit that is not saved outlasts another tab, and Publish asks about it', async () => {
  const items = [item(), item({ sku: 'typo' })];
  const sale = await flashgate.createSale({ draft: true, accounts: true, paymentNote: 'Cash.', items });
  const page = await open(`#/sales/${sale.id}/edit`);
  await fill(page, 'Price 1', '25');
  await press(page, 'Remove 2');
  await follow(page, 'Live');
  await sees(page, 'You have edits under Settings that are not saved.');
  page.answer = 'by hand';
  await press(page, 'Publish');
  await sees(page.getByRole('dialog'), 'Save them, and publish the sale?');
  await inspect(page, 'seller-question');
  await press(page, 'Yes');
  await page.locator('.badge.open').waitFor();
  expect((await flashgate.call('GET', sale.path)).body.items).toMatchObject([{ price: '25.00' }]);
});

test('marking paid shows its error beside the order, and warns of a reference that another order has', async () => {
  const sale = await flashgate.createSale();
  const [ann] = [await sale.win('ann'), await flashgate.pay(await sale.win('bob'), 'Bank-77')];
  const page = await open(`#/sales/${sale.id}/orders`);
  const row = page.getByRole('listitem', { name: ann.number });
  await press(row, 'Mark paid');
  await press(row, 'CN¥19.90 has arrived');
  await sees(row, "Give the payment's reference");
  page.answer = false;
  await fill(row, "The payment's reference", 'bank-77');
  await press(row, 'CN¥19.90 has arrived');
  await expect.poll(() => page.questions).toEqual([expect.stringContaining('has this reference already')]);
  expect((await flashgate.shop('GET', ann.id)).body.state).toBe('held');
});
