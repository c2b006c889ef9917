import { expect, test } from 'vitest';
import { inSeconds, item, outcome } from '../support/driver.js';
import { useFlashgate } from '../support/profile.js';

const flashgate = await useFlashgate();
const reportOn = async (sale) => (await flashgate.admin('GET', `/sales/${sale.id}/report`)).body;

test('a report has the money, the time to sell out and the refusals, and a restart loses none of it', async () => {
  const sale = await flashgate.createSale({ name: '<script>Phones', stock: 3 });
  const [ann, bob, cat] = [await sale.win('ann'), await sale.win('bob'), await sale.win('cat')];
  for (const [buyer, refusal] of [
    ['dan', 'sold_out'],
    ['eve', 'sold_out'],
  ])
    expect(outcome(await sale.buy(buyer))).toBe(refusal);
  await flashgate.call('POST', `${sale.path}/passes`);
  for (const order of [ann, bob, cat]) await flashgate.pay(order);
  await flashgate.shop('POST', `${ann.id}/refunds`, { reference: 'dent', amount: '5.00' });
  await flashgate.shop('POST', `${bob.id}/cancel`, { refund: true });

  await Promise.all(flashgate.nodes.map((node) => node.stop('SIGTERM').then(node.start)));
  await sale.counts();
  const report = await reportOn(sale);
  expect(report).toMatchObject({
    funnel: { entered: null, called: null, won: 3, paid: 2 },
    money: { revenue: '34.80', refunded: '5.00', refundDue: '19.90', cancelledAfterPayment: '0.00' },
    items: [{ sku: 'phone', stock: 3, sold: 2, unmet: 2 }],
    refusals: [
      { code: 'sold_out', total: 2 },
      { code: 'unauthenticated', total: 1 },
    ],
    audit: { balanced: true },
  });
  expect(report.timeline.at(-1)).toMatchObject({ taken: 2, paid: 2 });

  const file = (await flashgate.admin('GET', `/sales/${sale.id}/report.html?lang=zh-CN`)).text;
  expect(file).toMatch(/&lt;script>Phones.*销售额.*34\.80.*<svg/s);
  expect(file).not.toMatch(/<script|<link|src=|\bann\b/);
});

test('the time to sell out is that of the last unit', async () => {
  const sale = await flashgate.createSale({ stock: 2 });
  await sale.win('ann');
  expect(await reportOn(sale)).toMatchObject({ secondsUntilAllTaken: null });
  const last = await sale.win('bob');
  const seconds = Math.ceil((Date.parse(last.createdAt) - Date.parse(sale.document.opensAt)) / 100) / 10;
  expect(await reportOn(sale)).toMatchObject({ secondsUntilAllTaken: seconds, secondsUntilAllPaid: null });
});

test("a room's report follows its people from the entry to the payment, and says what they still want", async () => {
  const items = [item({ sku: 'small', stock: 2, limitPerBuyer: 2 }), item({ sku: 'large', stock: 5 })];
  const sale = await flashgate.createSale({ entry: 'room', opensAt: inSeconds(3000), items });
  const buyers = ['a', 'b', 'c', 'd'];
  const lines = [{ sku: 'small', quantity: 2 }];
  for (const buyer of buyers) await sale.choose(buyer, lines);
  await sale.save({ opensAt: inSeconds(0) });
  const [winner] = await sale.calledAmong(buyers);
  await flashgate.pay((await sale.buyInTurn(winner, { lines })).body);
  expect(await reportOn(sale)).toMatchObject({
    funnel: { entered: 4, called: 1, won: 1, paid: 1 },
    items: [
      { sold: 2, unmet: 6 },
      { sold: 0, unmet: 0 },
    ],
  });
});
