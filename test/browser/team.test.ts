import { readFileSync } from 'node:fs';
import { TOTP } from 'otpauth';
import { expect, test } from 'vitest';
import { DESKTOP, inspect, press, sees, useBrowser } from '../support/browser.js';
import { fill, follow, openConsole } from '../support/console.js';
import { inSeconds, item } from '../support/driver.js';
import { useFlashgate } from '../support/profile.js';
import { PASSWORD } from '../support/staff.js';

const flashgate = await useFlashgate();
const newPage = await useBrowser();
const CONSOLE = `${flashgate.urls[0]}/admin`;
const withAdminKey = () => openConsole(newPage, CONSOLE);

/** Invites someone, and gives their own browser once they have joined. */
async function bringIn(page, name, role) {
  await follow(page, 'Staff and keys');
  await fill(page, 'Name', name);
  await fill(page, 'E-mail address', `${role}@shop.example`);
  await page.getByLabel('Role', { exact: true }).first().selectOption(role);
  await page.getByRole('button', { name: 'Invite', exact: true }).dblclick();
  await sees(page, `Send this link to ${name}`);
  const theirs = await newPage({ viewport: DESKTOP });
  await theirs.goto(await page.locator('code').innerText());
  await fill(theirs, 'Choose a password of 12 characters or more', PASSWORD);
  await fill(theirs, 'The same again', 'something else');
  await press(theirs, 'Join');
  await sees(theirs, 'The two passwords differ.');
  await inspect(theirs, 'console-invitation');
  await fill(theirs, 'The same again', PASSWORD);
  await press(theirs, 'Join');
  await sees(theirs, `${name} · `);
  return theirs;
}

test('an owner invites a supporter, who cancels an order, cannot change a price, and is in the log by name', async () => {
  const sale = await flashgate.createSale({ name: 'Team sale' });
  const order = await sale.win('ann');
  const owner = await bringIn(await withAdminKey(), 'Shop owner', 'owner');
  const supporter = await bringIn(owner, 'Help desk', 'support');
  await fill(owner, 'Name of the program', 'Warehouse');
  await press(owner, 'Make a key');
  await sees(owner, 'Copy this key now.');
  await inspect(owner, 'console-team');

  await press(supporter, 'Sign out');
  await fill(supporter, 'E-mail address', 'Sam <support@shop.example>');
  await fill(supporter, 'Password', 'not the password');
  await press(supporter, 'Sign in');
  await sees(supporter, 'The address or the password is wrong.');
  await inspect(supporter, 'console-password');
  await fill(supporter, 'Password', PASSWORD);
  await press(supporter, 'Sign in');
  await follow(supporter, 'Team sale');
  await follow(supporter, 'Orders');
  await press(supporter, 'Cancel');
  await flashgate.reaches(order, 'cancelled');

  await supporter.goto(`${CONSOLE}#/sales/${sale.id}/edit`);
  await sees(supporter, 'Figures for engineers');
  expect(await supporter.getByText(/^(Settings|Pause|Add stock|Staff and keys)$/).count()).toBe(0);
  const edit = { changes: [{ sku: 'phone', field: 'price', from: '19.90', to: '0.01' }] };
  const forced = await supporter.request.patch(`${flashgate.urls[0]}/v1/admin/sales/${sale.id}`, {
    data: edit,
    headers: { 'flashgate-console': '1' },
  });
  expect(forced.status()).toBe(403);

  await follow(owner, 'Action log');
  await fill(owner, 'A name, a sale, an order or a change', 'cancelled');
  await press(owner, 'Search');
  await owner.getByRole('row', { name: /Help desk cancelled order.*own account.*State: Held → Cancelled/ }).waitFor();
  await inspect(owner, 'console-named-log');

  await follow(owner, 'Staff and keys');
  await owner.getByLabel('Role: Shop owner').press('ArrowUp');
  await sees(owner, 'This is the only owner.');
  await owner
    .getByRole('row', { name: /Help desk/ })
    .getByRole('button', { name: 'Remove' })
    .click();
  await supporter.getByRole('heading', { name: 'Sign in' }).waitFor();

  await owner.getByLabel('Require a second factor').click();
  await press(owner, 'Set it up');
  const secret = await owner.locator('.secret').innerText();
  await fill(owner, { 'Code from the app': new TOTP({ secret }).generate(), 'Present password': PASSWORD });
  await inspect(owner, 'console-second-factor');
  await press(owner, 'Turn on');
  const [recoveryCode] = (await owner.getByRole('status').locator('code').innerText()).split('\n');
  await press(owner, 'Sign out');
  await fill(owner, { 'E-mail address': 'owner@shop.example', Password: PASSWORD });
  await press(owner, 'Sign in');
  await fill(owner, 'Code from your app, or a recovery code', recoveryCode);
  await press(owner, 'Sign in');
  await sees(owner, 'Shop owner · ');
});

test("a sale's report is read and downloaded, and a buyer is looked up and erased", async () => {
  const items = [item({ sku: 'S', name: 'Small', stock: 2 }), item({ sku: 'L', name: 'Large', stock: 4 })];
  const sale = await flashgate.createSale({ name: 'Shirts', entry: 'raffle', opensAt: inSeconds(3000), items });
  const buyers = Array.from({ length: 12 }, (_buyer, index) => `fan-${index}`);
  for (const [index, buyer] of buyers.entries()) await sale.choose(buyer, [{ sku: index < 9 ? 'S' : 'L' }]);
  await sale.save({ opensAt: inSeconds(0) });
  await expect.poll(() => sale.counts()).toMatchObject([{ held: 2 }, { held: 3 }]);
  for (const buyer of buyers.slice(0, 11)) for (const order of await sale.ordersOf(buyer)) await flashgate.pay(order);
  await sale.pass('nobody');

  const page = await withAdminKey();
  await follow(page, 'Shirts');
  await follow(page, 'Report');
  await sees(page, '79.60');
  await inspect(page, 'console-report');
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Download as one file')]);
  const file = await newPage({ viewport: DESKTOP, javaScriptEnabled: false, offline: true });
  await file.setContent(readFileSync(await download.path(), 'utf8'));
  await file.getByRole('row', { name: /Small.*2.*2.*7/ }).waitFor();

  await follow(page, 'Personal data');
  await fill(page, "The buyer's e-mail address, phone number, order number, account name or id", ' fan-9 ');
  await press(page, 'Look up');
  await sees(page, 'Show all of it');
  await inspect(page, 'console-buyer');
  await press(page, 'Erase');
  await sees(page, 'Erased.');
  await press(page, 'Look up');
  await sees(page, 'Nothing is kept about this buyer.');
});
