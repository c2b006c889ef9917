import { expect, test } from 'vitest';
import { BLOCK_LIST } from '../../dist/admission/lists/lists.js';
import * as request from './requests.js';
import { buyer, item, outcome, scene } from './scene.js';

const names = (count) => Array.from({ length: count }, (_name, index) => `buyer-${index}`);
const calledAmong = (pages) => pages.filter(({ state }) => state === 'called');

async function secondsUntil(world, look) {
  const from = world.elapsed;
  return (await world.until(look, 600_000, 250)) ? (world.elapsed - from) / 1000 : Infinity;
}

test(
  'passers-by do not stretch the wait for a place that has gone',
  scene(async ({ world, openSale }) => {
    const sale = await openSale({ entry: 'room', items: [item({ stock: 0 })] });
    await sale.join('gone');
    const second = await sale.openPage('second');
    void world.spawn(async () => {
      for (const name of names(20)) await sale.join(name).then(() => world.sleep(8000));
    });
    await sale.save({ items: [item()] });
    expect(await secondsUntil(world, () => second.state === 'called')).toBeLessThan(28);
    expect(await sale.look('gone')).toMatchObject({ place: 1, state: 'waiting', passedOverFor: 'unseen_turn' });
  }),
);

test.each([
  ['just now', 25],
  ['long ago', 600],
])('with nine in ten of those who answered gone %s, a unit that comes back is soon taken up', (_when, afterSeconds) =>
  scene(async ({ world, openSale, inSeconds, wait, shop }) => {
    const chance = world.chanceOf('leaving');
    async function trial(id) {
      const sale = await openSale({ entry: 'room', opensAt: inSeconds(5), items: [item({ stock: 5 })] }, id);
      const pages = await Promise.all(names(50).map((name) => sale.openPage(`${id}-${name}`)));
      await world.until(() => calledAmong(pages).length === 5, 60_000);
      const orders = [];
      for (const { who } of calledAmong(pages))
        orders.push(await sale.buyWith((await world.ask(request.pass(who, id))).pass));
      await wait(3);
      for (const page of pages) page.isOpen = page.state === 'waiting' && chance.happens(0.1);
      await wait(afterSeconds);
      await shop(orders[0], 'cancel');
      const seconds = await secondsUntil(world, () => calledAmong(pages).length > 0);
      for (const page of pages) page.isOpen = false;
      return seconds;
    }
    const seconds = await Promise.all(names(7).map(trial));
    expect(seconds.sort((a, b) => a - b)[3]).toBeLessThan(30);
  })(),
);

test(
  'a draw asks a number of pages that follows the stock, and the rest work out where they stand',
  scene(async ({ world, openSale, inSeconds, wait }) => {
    const sale = await openSale({
      entry: 'room',
      opensAt: inSeconds(20),
      room: { pollsPerSecond: 100 },
      items: [item({ stock: 5 })],
    });
    const pages = await Promise.all(names(1000).map((name) => sale.openPage(name)));
    await wait(40);
    expect([calledAmong(pages).length, pages.filter(({ looks }) => looks > 0).length]).toEqual([5, 40]);

    const far = pages.filter(({ looks }) => looks === 0).slice(0, 50);
    for (const { waiter, who } of far) {
      const { place } = await world.ask(request.look(who, 'sale'));
      expect(waiter.place).toMatchObject({ isApproximate: true, prospects: 'very_unlikely' });
      expect(Math.abs(waiter.place.place - place)).toBeLessThan(64);
    }
  }),
);

test(
  'when nearly all are absent, the reach grows until enough have answered, and no further',
  scene(async ({ world, openSale, wait }) => {
    const sale = await openSale({ entry: 'room' });
    await sale.setPaused(true);
    const pages = [];
    for (const [index, name] of names(1500).entries())
      if (index % 10 === 9 && index > 100) pages.push(await sale.openPage(name));
      else await sale.join(name);
    await sale.setPaused(false);
    expect(await secondsUntil(world, () => pages[0].state === 'called')).toBeLessThan(70);
    await wait(80);
    expect((await sale.status()).room.rollCall[0].upTo).toBeLessThan(400);
  }),
);

test(
  'while a node sheds load, a buyer whose requests fail for a minute is not passed, and the clock does not stop',
  scene(async ({ world, openSale }) => {
    const sale = await openSale({ entry: 'room', items: [item({ stock: 0 })] });
    await sale.join('shed');
    const second = await sale.openPage('second');
    world.isOverloaded = true;
    await sale.save({ items: [item()] });
    const seconds = await secondsUntil(world, () => second.state === 'called');
    expect([seconds > 90, seconds < 150]).toEqual([true, true]);
  }),
);

test(
  'a page that was given a long pause is waited for, after the pause is shortened and the opening moved',
  scene(async ({ world, openSale, inSeconds, wait }) => {
    const sale = await openSale({
      entry: 'room',
      opensAt: inSeconds(3000),
      room: { pollsPerSecond: 1 },
      items: [item({ stock: 90 })],
    });
    for (const name of names(80)) await sale.join(name);
    await wait(3);
    const page = await sale.openPage('asleep');
    await wait(3);
    await sale.save({ opensAt: inSeconds(-1), room: {} });
    expect(await secondsUntil(world, () => page.state === 'called')).toBeGreaterThan(70);
    expect(page.waiter.view.passedOverAt).toBe(null);
  }),
);

test(
  'prospects follow stock that returns in a pause, and those ahead who leave or are blocked',
  scene(async ({ openSale, ask, wait }) => {
    const sale = await openSale({ entry: 'room', items: [item({ stock: 0 })] });
    for (const name of names(6)) await sale.join(name);
    const { waiter } = await sale.openPage('last');
    const prospectsAfter = (deed) =>
      Promise.resolve(deed)
        .then(() => wait(6))
        .then(() => waiter.place.prospects);
    expect(await prospectsAfter(sale.setPaused(true))).toBe('none');
    expect(await prospectsAfter(sale.save({ items: [item()] }))).toBe('very_unlikely');
    await sale
      .setPaused(false)
      .then(() => wait(1))
      .then(() => sale.setPaused(true));
    expect(await prospectsAfter(Promise.all(names(3).map(sale.leave)))).toBe('possible');
    for (const name of names(6).slice(3)) await ask((app) => app.admission.lists.addEntry(BLOCK_LIST, name));
    expect(await prospectsAfter()).toBe('good');
  }),
);

test(
  'a page hears from the public list that it is excluded, and that it is let back in',
  scene(async ({ world, openSale, inSeconds, ask, wait }) => {
    const sale = await openSale({ entry: 'raffle', opensAt: inSeconds(3000) });
    const pages = [await sale.openPage('ann'), await sale.openPage('bob')];
    const states = [];
    for (const isExcluded of [true, false]) {
      await ask((app) => app.database.main.line.setExcluded('sale', [1], isExcluded, world.now));
      await wait(10);
      states.push(pages[0].state);
    }
    expect([states, pages[1].looks]).toEqual([['excluded', 'waiting'], 0]);
  }),
);

test(
  'a room that has given out two million places stays open while few are in it',
  scene(async ({ world, openSale }) => {
    const sale = await openSale({ entry: 'room' });
    await sale.join('looping');
    await world.database.rows("UPDATE sales SET line = json_set(line, '$.lastPlace', 2000000) RETURNING id");
    await sale.leave('looping');
    const page = await sale.openPage('ann');
    expect(outcome(await world.ask(request.join(buyer('looping'), 'sale')))).toBe('waiting');
    await world.until(() => page.state === 'called', 10_000);
    expect(page.waiter.view).toMatchObject({ state: 'called', place: 2_000_001 });
  }),
);
