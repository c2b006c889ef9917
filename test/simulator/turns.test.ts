import { expect, test } from 'vitest';
import { BLOCK_LIST } from '../../dist/admission/lists/lists.js';
import { item, outcome, scene } from './scene.js';

const roomOf = (turnSeconds, fields) => ({ entry: 'room', room: { admitPerSecond: 1000, turnSeconds }, ...fields });
const calledIn = (world, sale, name) =>
  world.until(async () => (await sale.look(name)).state === 'called', 120_000, 200);

test(
  'a late payment and a stock cut take no unit from the line',
  scene(async ({ world, openSale, shop }) => {
    const sale = await openSale(roomOf(600, { holdSeconds: 30 }));
    const buyInTurn = async (name) => sale.buyWith((await sale.pass(name)).pass);
    for (const name of ['ann', 'bob']) await sale.join(name);
    await calledIn(world, sale, 'ann');
    const order = await buyInTurn('ann');
    await calledIn(world, sale, 'bob');
    expect(await shop(order, 'pay', { reference: 'late' })).toMatchObject({ state: 'refund_due', reason: 'sold_out' });
    expect((await sale.save({ items: [item({ stock: 0 })] })).detail).toContain('1 set aside');
    expect(outcome(await buyInTurn('bob'))).toBe('held');
  }),
);

test(
  'two accounts that answer in turn and never take a turn up end at the back',
  scene(async ({ world, openSale }) => {
    const sale = await openSale(roomOf(90));
    for (const name of ['ann', 'bob']) await sale.join(name);
    const third = await sale.openPage('cat');
    const uncalled = () => world.database.rows("SELECT buyer FROM entries WHERE state != 'called' AND buyer != 'cat'");
    async function hoard() {
      for (const { buyer } of await uncalled()) await sale.look(buyer);
      return third.state === 'called';
    }
    expect(await world.until(hoard, 200_000)).toBe(true);
    for (const name of ['ann', 'bob']) expect((await sale.look(name)).place).toBeGreaterThan(3);
  }),
);

test(
  'the third turn that is given back sends its entry to the back',
  scene(async ({ world, openSale }) => {
    const sale = await openSale(roomOf(90, { items: [item(), item({ sku: 'case' })] }));
    await sale.join('ann');
    const places = [];
    for (const sku of ['case', 'phone', 'case']) {
      await calledIn(world, sale, 'ann');
      places.push((await sale.join('ann', [{ sku, quantity: 1 }])).place);
    }
    expect([places, (await sale.look('ann')).passedOverFor]).toEqual([[1, 1, 2], 'turns_given_back']);
  }),
);

test(
  'a turn that passes in a hidden tab keeps the place, and its buyer is told when and why',
  scene(async ({ world, openSale }) => {
    const sale = await openSale(roomOf(30, { items: [item({ stock: 0 })] }));
    const [ann, bob] = [await sale.openPage('ann'), await sale.openPage('bob')];
    ann.isHidden = true;
    await sale.save({ items: [item()] });
    await world.until(() => ann.state === 'called', 10_000);
    const { turnEndsAt } = ann.waiter.view;
    expect(Date.parse(turnEndsAt) - world.now).toBeGreaterThan(28_000);
    await world.until(() => bob.state === 'called' && ann.state !== 'called', 60_000);
    expect(ann.waiter.view).toMatchObject({ place: 1, state: 'waiting', passedOverFor: 'unseen_turn' });
    expect(Math.abs(Date.parse(ann.waiter.view.passedOverAt) - Date.parse(turnEndsAt))).toBeLessThan(1000);
  }),
);

test(
  "a block frees its buyer's turn at once, their page hears of it, and undoing it puts them back",
  scene(async ({ world, openSale, ask, wait }) => {
    const sale = await openSale(roomOf(90));
    const pages = [await sale.openPage('ann'), await sale.openPage('bob'), await sale.openPage('cat')];
    const states = () => pages.map(({ state }) => state);
    await world.until(() => states()[0] === 'called', 10_000);
    for (const name of ['ann', 'bob']) await ask((app) => app.admission.lists.addEntry(BLOCK_LIST, name));
    await wait(6);
    expect(states()).toEqual(['blocked', 'blocked', 'called']);
    await ask((app) => app.admission.lists.removeEntry(BLOCK_LIST, 'bob'));
    await wait(6);
    expect(pages[1].waiter.view).toMatchObject({ state: 'waiting', place: 2, passedOverAt: null });
  }),
);

test(
  "a raffle's entrant who was blocked is served once the block is lifted",
  scene(async ({ openSale, inSeconds, ask, wait }) => {
    const sale = await openSale({ entry: 'raffle', opensAt: inSeconds(10) });
    await sale.join('ann');
    await ask((app) => app.admission.lists.addEntry(BLOCK_LIST, 'ann'));
    await wait(60);
    expect((await sale.audit()).items).toMatchObject([{ held: 0 }]);
    await ask((app) => app.admission.lists.removeEntry(BLOCK_LIST, 'ann'));
    await wait(2);
    expect((await sale.audit()).items).toMatchObject([{ held: 1 }]);
  }),
);

test(
  'a turn is not missed in a sale that closes, and goes on when it opens again unless its unit is gone',
  scene(async ({ world, openSale, inSeconds, wait }) => {
    const sale = await openSale(roomOf(30, { opensAt: inSeconds(-60) }));
    const page = await sale.openPage('ann');
    await world.until(() => page.state === 'called', 10_000);
    const states = [];
    for (const edit of [
      { closesAt: inSeconds(-1) },
      {},
      { closesAt: inSeconds(-1) },
      { items: [item({ stock: 0 })] },
    ]) {
      await sale.save(edit);
      await wait(edit.closesAt ? 600 : 6);
      states.push(page.state);
    }
    expect(states).toEqual(['waiting', 'called', 'waiting', 'waiting']);
  }),
);

test(
  'a pass ends with its turn, whatever the clock does, and a buyer who let it pass goes to the back',
  scene(async ({ world, openSale, wait, alertKinds }) => {
    const sale = await openSale(roomOf(8));
    await sale.join('ann');
    world.stepClock(58 * 60_000);
    await calledIn(world, sale, 'ann');
    const { pass } = await sale.pass('ann');
    world.stepClock(-58 * 60_000);
    await wait(6);
    expect(outcome(await sale.look('ann'))).toBe('called');
    await wait(5);
    expect([outcome(await sale.look('ann')), outcome(await sale.buyWith(pass))]).toEqual(['missed', 'pass_required']);
    expect(await sale.join('ann')).toMatchObject({ place: 2 });
    expect(await alertKinds()).toEqual(['clock']);
  }),
);
