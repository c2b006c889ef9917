import { expect, test } from 'vitest';
import { scene } from './scene.js';

const ENTRIES = 2500;

async function callsDuring({ database, app }, work) {
  database.calls = [];
  await work(app);
  return database.calls;
}

async function raffleWithEntries({ openSale, inSeconds }) {
  const sale = await openSale({ entry: 'raffle', opensAt: inSeconds(60) });
  await Promise.all(Array.from({ length: ENTRIES }, (_entry, index) => sale.join(`buyer${index}`)));
  return sale;
}

test(
  'however many read the order of a draw, each of its pages is read from SQL once',
  scene(async (stage) => {
    await raffleWithEntries(stage);
    await stage.wait(600);
    const readAll = ({ line }) =>
      Promise.all(Array.from({ length: 50 }, (_reader, index) => line.drawPages.read('sale', 'key', index * 50)));
    const calls = await callsDuring(stage.world, readAll);
    expect(calls.filter(({ name }) => name === 'readEntries')).toHaveLength(3);
  }),
);

test(
  "looking at a raffle's groups again reads only the entries that are new",
  scene(async (stage) => {
    const sale = await raffleWithEntries(stage);
    async function bytesOfALook() {
      const calls = await callsDuring(stage.world, ({ line }) => line.groups.largest('sale'));
      // The jobs go on reading the line meanwhile.
      return calls.filter(({ name }) => name !== 'readLineChanges').reduce((sum, { size }) => sum + size, 0);
    }
    const first = await bytesOfALook();
    await sale.join('newcomer');
    expect(await bytesOfALook()).toBeLessThan(first / 10);
  }),
);

test(
  'an idle node leaves its database alone, but for its heartbeat',
  scene(async ({ world, openSale, wait }) => {
    await openSale();
    await wait(60);
    const calls = await callsDuring(world, () => wait(50));
    expect(calls.filter(({ feature }) => feature !== 'nodes').length).toBeLessThan(30);
  }),
);
