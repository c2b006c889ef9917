import { once } from 'node:events';
import { createServer } from 'node:http';
import { setImmediate } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { driver, outcome } from '../support/driver.js';
import { countBy, inParallel } from '../support/flashgate.js';
import { useFlashgate } from '../support/profile.js';

const flashgate = await useFlashgate();
const race = async (sale) =>
  countBy(await inParallel(20_000, 256, (index) => sale.buy(`buyer-${index}`).then(outcome)));

test('20,000 buyers race for 1,000 units', async () => {
  const sale = await flashgate.createSale({ stock: 1000 });
  expect(await race(sale)).toEqual({ held: 1000, sold_out: 19_000 });
  expect(await sale.counts()).toMatchObject([{ available: 0, held: 1000 }]);
});

test('control: the same race oversells a server that checks, then writes', async () => {
  let stock = 1000;
  const unsafe = createServer(async (_request, response) => {
    const seen = stock;
    await setImmediate();
    if (seen > 0) stock = seen - 1;
    response.setHeader('content-type', 'application/json').end(seen > 0 ? '{"state":"held"}' : '{"code":"sold_out"}');
  });
  await once(unsafe.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => unsafe.close().closeAllConnections());
  expect((await race(driver([`http://127.0.0.1:${unsafe.address().port}`]).handleOf('unsafe'))).held).toBeGreaterThan(
    1000,
  );
});
