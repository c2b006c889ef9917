import { describe, expect, test } from 'vitest';
import { BuyerClient } from '../../src/client/index.ts';
import { inSeconds, item, outcome } from '../support/driver.js';
import { inParallel, tokenOf } from '../support/flashgate.js';
import { useFlashgate } from '../support/profile.js';

const flashgate = await useFlashgate();
const roomSale = (items, fields, turnSeconds = 600) =>
  flashgate.createSale({ entry: 'room', room: { admitPerSecond: 1000, turnSeconds }, items, ...fields });
const one = (sku, quantity = 1) => [{ sku, quantity }];
const names = (count) => Array.from({ length: count }, (_name, index) => `place-${index + 1}`);

/** Everyone joins during a pause, so that the places are in this order and nobody is called before all are in. */
async function lineUp(sale, buyers, choiceOf) {
  await sale.post('pause');
  for (const [index, buyer] of buyers.entries()) await sale.choose(buyer, choiceOf(index));
  await sale.post('resume');
}

/** Gives the buyers in the order of the draw. The public list tells it, because asking would answer the roll call. */
async function drawUp(sale, buyers) {
  const receipts = new Map();
  for (const buyer of buyers) receipts.set((await sale.choose(buyer, one('phone'))).body.entrant, buyer);
  await sale.save({ opensAt: inSeconds(-1) });
  const { entrants } = (await flashgate.call('GET', `${sale.path}/draw`)).body;
  return entrants.map((entrant) => receipts.get(entrant));
}

describe.concurrent('the place decides', () => {
  test('of 100 units at four each, places 1 to 25 win although later places click first', async ({ expect }) => {
    const sale = await roomSale([item({ stock: 100, limitPerBuyer: 4 })]);
    const buyers = names(100);
    await lineUp(sale, buyers, () => one('phone', 4));
    await sale.calledAmong(buyers, 25);
    const winners = [];
    for (const buyer of buyers.toReversed())
      if (outcome(await sale.buyInTurn(buyer, { quantity: 4 })) === 'held') winners.unshift(buyer);
    expect(winners).toEqual(buyers.slice(0, 25));
  });

  test('the one seat goes to the first who wants it, whatever else is plentiful', async ({ expect }) => {
    const sale = await roomSale([item({ sku: 'seat', stock: 1 }), item({ sku: 'parking', stock: 500 })], {
      maxItemsPerOrder: 2,
    });
    const buyers = names(40);
    const basket = [...one('seat'), ...one('parking')];
    await lineUp(sale, buyers, (index) => (index === 4 || index === 20 ? basket : one('parking')));
    expect(await sale.calledAmong(buyers, 39)).not.toContain('place-21');
    expect(outcome(await sale.buyInTurn('place-40', { sku: 'seat' }))).toBe('sold_out');
    expect(await sale.counts()).toMatchObject([
      { available: 1, setAside: 1 },
      { available: 500, setAside: 39 },
    ]);
    expect(outcome(await sale.buyInTurn('place-5', { lines: basket }))).toBe('held');
    expect(outcome(await sale.buyInTurn('place-40', { sku: 'parking' }))).toBe('held');
  });

  test('those who want a size that is gone wait, and place 6 gets a returned pair', async ({ expect }) => {
    const sale = await roomSale([item({ sku: 'm', stock: 5 }), item({ sku: 'l', stock: 5 })]);
    const buyers = names(300);
    await lineUp(sale, buyers, () => one('m'));
    expect(await sale.calledAmong(buyers.slice(0, 10), 5)).toEqual(buyers.slice(0, 5));
    const orders = await inParallel(5, 5, async (index) => (await sale.buyInTurn(buyers[index], { sku: 'm' })).body);
    await sale.choose('newcomer', one('m'));

    // Every unit is held, so nobody can say how long the wait is.
    await expect
      .poll(() => sale.placeOf('place-6'))
      .toMatchObject({ state: 'waiting', prospects: 'possible', estimatedWaitSeconds: null });
    await expect.poll(() => sale.placeOf('place-300')).toMatchObject({ place: 300, prospects: 'very_unlikely' });
    await flashgate.cancel(orders[0]);
    expect(await sale.calledAmong(['newcomer', 'place-7', 'place-6'])).toEqual(['place-6']);

    expect((await sale.choose('place-300', one('l'))).body.place).toBe(300);
    await sale.calledAmong(['place-300']);
    expect((await flashgate.admin('GET', `/sales/${sale.id}/live`)).body.items).toMatchObject([
      { setAside: 1, wanted: 294 },
      { setAside: 1, wanted: 0 },
    ]);
  });

  test('an absent place is passed over, keeps its place, and is first when it is back', async ({ expect }) => {
    const sale = await roomSale([item({ stock: 1 })], { opensAt: inSeconds(3000) }, 20);
    const [first, second, third, fourth] = await drawUp(sale, names(4));

    expect(await sale.calledAmong([fourth, third, second])).toEqual([second]);
    const order = (await sale.buyInTurn(second)).body;
    expect(await sale.placeOf(first)).toMatchObject({ place: 1, state: 'waiting', passedOverAt: expect.any(String) });
    await flashgate.cancel(order);
    expect(await sale.calledAmong([fourth, third, first])).toEqual([first]);
  });

  test('a change of choice needs neither a second challenge nor a code that was added since', async ({ expect }) => {
    const sale = await roomSale([item({ sku: 'm' }), item({ sku: 'l' })], { opensAt: inSeconds(3000) });
    await sale.choose('ann', one('m'));
    await sale.upload('PUT', 'codes', 'code\nFANCLUB');
    for (const url of flashgate.urls) {
      await expect
        .poll(async () => (await flashgate.call('GET', `${sale.path}/status`, { url })).body.needsCode)
        .toBe(true);
      expect(outcome(await sale.choose('ann', one('l'), { url }))).toBe('waiting');
    }
    expect(outcome(await sale.choose('bob', one('l')))).toBe('code_required');
    await sale.save({ challenge: 'always' });
    expect((await sale.choose('ann', one('m'))).body).toMatchObject({ lines: one('m') });
    expect(outcome(await sale.choose('cat', one('m')))).toBe('challenge_required');
  });

  test('in a room of 2,000 items a waiter polls a few KB, and still sees every state', async ({ expect }) => {
    const items = Array.from({ length: 2000 }, (_item, index) => item({ sku: `piece/${index}`, stock: index % 2 }));
    const sale = await roomSale(items);
    await sale.choose('ann', one('piece/7'));
    await sale.calledAmong(['ann']);
    const sizes = [];
    const measure = async (url, init) => {
      const response = await fetch(url, init);
      sizes.push(Number(response.headers.get('content-length')));
      return response;
    };
    const client = new BuyerClient({ url: flashgate.urls[0], sale: sale.id, fetch: measure });
    const whole = await sale.status();
    await expect
      .poll(() => client.poll(whole, ['piece/7', 'piece/8']))
      .toMatchObject({ items: whole.items, room: { rollCall: [{ sku: 'piece/7', upTo: 1 }] } });
    expect(Math.max(...sizes)).toBeLessThan(3000);
  });

  test.for([
    ['blocked', 'barred-1', (_sale, buyer) => flashgate.admin('PUT', `/block-list/${buyer}`)],
    ['left off a new allow-list', 'barred-2', (sale) => sale.upload('PUT', 'allow-list', 'buyer\nbob')],
  ])('a waiter who is %s is told, and passed over', async ([_name, buyer, bar], { expect }) => {
    const sale = await roomSale([item({ stock: 0 })]);
    await lineUp(sale, [buyer, 'bob'], () => one('phone'));
    await bar(sale, buyer);
    await expect
      .poll(() => Promise.all(flashgate.urls.map(async (url) => outcome(await sale.pass(buyer, { url })))))
      .toEqual(flashgate.urls.map(() => 'not_eligible'));
    expect((await sale.placeOf(buyer)).code).toBe('not_eligible');
    await sale.save({ items: [item({ stock: 1 })] });
    expect(await sale.calledAmong([buyer, 'bob'])).toEqual(['bob']);
    expect((await sale.placeOf(buyer)).place).toMatchObject({ state: 'blocked', place: 1 });
  });

  test('a buyer who may buy more gets a place at the back, and one who leaves frees the turn', async ({ expect }) => {
    const sale = await roomSale([item({ stock: 2, limitPerBuyer: 4 })]);
    await lineUp(sale, ['ann', 'bob'], () => one('phone'));
    await sale.calledAmong(['ann', 'bob'], 2);
    await sale.buyInTurn('ann');
    expect(outcome(await sale.choose('ann', one('phone', 4)))).toBe('limit_reached');
    expect((await sale.choose('ann', one('phone'))).body).toMatchObject({ place: 3, state: 'waiting' });
    expect((await sale.leave('bob')).body.state).toBe('left');
    await sale.calledAmong(['ann']);
  });

  test('the client waits for its lines and buys them', async ({ expect }) => {
    const sale = await roomSale([item({ sku: 'a', limitPerBuyer: 2 }), item({ sku: 'b' })], {
      maxItemsPerOrder: 2,
      opensAt: inSeconds(2),
    });
    const client = new BuyerClient({ url: flashgate.urls[0], sale: sale.id, token: tokenOf('ann') });
    const lines = [...one('a', 2), ...one('b')];
    expect(await client.waitForTurn({ lines })).toMatchObject({ state: 'called', lines });
    expect(await client.buy({ lines, key: 'one' })).toMatchObject({ state: 'held', total: '59.70' });
  });
});

test.each([
  ['a pause', (sale) => sale.post('pause'), (sale) => sale.post('resume')],
  [
    'an outage',
    () => Promise.all(flashgate.nodes.map((node) => node.stop())),
    () => Promise.all(flashgate.nodes.map((node) => node.start())),
  ],
])('a turn is kept through %s that outlasts it', async (_name, interrupt, goOn) => {
  const sale = await roomSale([item({ stock: 1 })], {}, 6);
  await lineUp(sale, ['ann', 'bob'], () => one('phone'));
  await sale.calledAmong(['ann']);
  const { turnEndsAt } = await sale.placeOf('ann');
  await interrupt(sale);
  await expect.poll(Date.now).toBeGreaterThan(Date.parse(turnEndsAt));
  await goOn(sale);
  expect(await sale.placeOf('ann')).toMatchObject({ state: 'called' });
  expect(outcome(await sale.buyInTurn('ann'))).toBe('held');
});
