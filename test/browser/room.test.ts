import { expect, test } from 'vitest';
import { inspect, press, sees } from '../support/browser.js';
import { inSeconds } from '../support/driver.js';
import { inParallel } from '../support/flashgate.js';
import { useStorefront, WON } from '../support/storefront.js';

const { newPage, flashgate, pair, drop, visit } = await useStorefront();
const sizes = (stock) => ['M', 'L'].map((size) => pair({ sku: size, name: `Size ${size}`, stock }));
const pick = (page, size) => page.getByRole('radio', { name: `Size ${size}` }).check();

async function joinFor(size, sale, buyer, page) {
  const opened = await visit(sale, buyer, page);
  await pick(opened, size);
  await press(opened, 'Join the line');
  return opened;
}

test('another size during a turn asks first, and Buy stays for what is set aside', async () => {
  const sale = await drop({ entry: 'room', items: sizes(1) });
  const page = await joinFor('M', sale, 'ann');
  await sees(page, 'Set aside for you: Size M × 1');
  await pick(page, 'L');
  await sees(page, 'Total: Size M × 1');
  await inspect(page, 'other-size-in-turn');
  page.answer = false;
  await press(page, 'Wait for Size L × 1 instead');
  expect(page.questions).toEqual([expect.stringContaining('Give Size M × 1 to the next in line')]);
  expect(await sale.placeOf('ann')).toMatchObject({ state: 'called', lines: [{ sku: 'M' }] });
  page.answer = undefined;
  await press(page, 'Wait for Size L × 1 instead');
  await sees(page, 'Set aside for you: Size L × 1');
  await pick(page, 'M');
  await press(page, 'Buy Size L × 1');
  await sees(page, WON);
  expect(await sale.ordersOf('ann')).toMatchObject([{ sku: 'L' }]);
});

test('a turn that passes in a hidden tab keeps the place, and a block and its end both show', async () => {
  const sale = await drop({ entry: 'room', items: sizes(1), room: { turnSeconds: 3 }, opensAt: inSeconds(3000) });
  const page = await joinFor('M', sale, 'hidden-ann');
  await sees(page, 'You are in the draw');
  // A headless browser hides no tab by itself.
  await page.evaluate(() => Object.defineProperty(document, 'hidden', { value: true }));
  await sale.save({ opensAt: inSeconds(-1) });
  await sale.choose('bob', [{ sku: 'M' }]);
  await sale.calledAmong(['bob']);
  await sale.buyInTurn('bob', { sku: 'M' });
  await sees(page, /Your turn passed at \d\d:\d\d, while this page was hidden/);
  expect(await page.locator('dd').first().textContent()).toBe('1');
  await inspect(page, 'passed-over');

  await flashgate.admin('PUT', '/block-list/hidden-ann');
  await sees(page, 'This account cannot take part');
  await page.reload();
  await sees(page, 'This account cannot take part');
  await inspect(page, 'blocked');
  await flashgate.admin('DELETE', '/block-list/hidden-ann');
  await sees(page, 'You are in line');
  expect(await page.getByText('cannot take part').count()).toBe(0);
});

test('in a crowd a buyer costs the node one request, sees about where they stand, and can check the draw', async () => {
  const sale = await drop({
    entry: 'room',
    items: [pair({ sku: 'M', name: 'Size M', stock: 0 }), sizes(1)[1]],
    opensAt: inSeconds(3000),
  });
  await inParallel(2000, 100, (index) => sale.choose(`other-${index}`, [{ sku: 'L' }]));
  await expect.poll(async () => (await sale.status()).isCrowded).toBe(true);
  // Only a pause keeps the roll call from every place, whichever this buyer draws.
  await sale.post('pause');
  const page = await newPage();
  const asBuyer = [];
  page.on(
    'request',
    (request) =>
      request.headers().authorization && asBuyer.push(`${request.method()} ${request.url().split('/').pop()}`),
  );
  await joinFor('L', sale, 'ann', page);
  await sees(page, 'You are in the draw');
  await sale.save({ opensAt: inSeconds(-1) });
  await sees(page, /^About [\d,]+$/);
  await inspect(page, 'about');
  expect(asBuyer).toEqual(['POST room']);
  await press(page, 'Check the draw');
  await sees(page, 'the key is the one promised before the opening');
});
