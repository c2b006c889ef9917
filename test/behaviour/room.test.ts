import { hash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { inSeconds, item, outcome } from '../support/driver.js';
import { cli, countBy, inParallel } from '../support/flashgate.js';
import { until } from '../support/processes.js';
import { useFlashgate } from '../support/profile.js';

const flashgate = await useFlashgate();
const roomSale = (fields, turnSeconds = 5) =>
  flashgate.createSale({ entry: 'room', room: { admitPerSecond: 1000, turnSeconds }, ...fields });
const serving = (sale, place) =>
  until(`place ${place} to be called`, async () => (await sale.status()).room.serving >= place);

test('the draw is secret until the opening, can be checked after, and survives a restart', async () => {
  const sale = await roomSale({ opensAt: inSeconds(3000) }, 600);
  const joined = await inParallel(30, 10, async (index) => (await sale.join(`buyer-${index}`)).body);
  expect(countBy(joined.map(({ place }) => place))).toEqual({ null: 30 });
  await expect.poll(async () => (await sale.status()).room).toMatchObject({ waiting: 30, serving: 0, drawKey: null });
  const { drawHash } = (await sale.status()).room;
  await flashgate.apis[0].restart();
  await sale.save({ opensAt: inSeconds(-1) });

  const places = await inParallel(30, 10, async (index) => (await sale.join(`buyer-${index}`)).body.place);
  expect(places.toSorted((a, b) => a - b)).toEqual(places.map((_place, index) => index + 1));
  expect((await sale.join('late')).body).toMatchObject({ place: 31, state: 'waiting' });
  // A turn that nobody has seen would lapse during a slow restart.
  await sale.calledAmong(
    places.flatMap((place, index) => (place <= 10 ? `buyer-${index}` : [])),
    10,
  );
  await serving(sale, 10);
  await flashgate.apis[0].restart();
  expect([(await sale.placeOf('late')).place, (await sale.status()).room.serving]).toEqual([31, 10]);
  expect(outcome(await sale.pass('late'))).toBe('not_your_turn');

  const verify = (hash) =>
    cli(['verify-draw', sale.id, '--url', flashgate.urls[0], '--hash', hash, '--entrant', joined[7].entrant]);
  expect(await verify(drawHash)).toMatchObject({
    code: 0,
    output: expect.stringContaining(`drew place ${places[7]}.`),
  });
  expect(await verify('0'.repeat(64))).toMatchObject({ code: 1 });
});

test('the public list does not show whether a given buyer has entered', async () => {
  const sale = await roomSale({ opensAt: inSeconds(3000) });
  const { entrant } = (await sale.join('ann@example.com')).body;
  await sale.save({ opensAt: inSeconds(-1) });
  expect((await flashgate.call('GET', `${sale.path}/draw`)).body).toEqual({
    total: 1,
    entrants: [entrant],
    excluded: [],
  });
  expect(entrant).not.toBe(hash('sha256', `${sale.id}\nann@example.com`, 'base64url').slice(0, 12));
});

test('a draw of nobody is made again with a new key, and a real draw stands', async () => {
  const sale = await roomSale({}, 600);
  const verify = () => cli(['verify-draw', sale.id, '--url', flashgate.urls[0]]);
  const published = (await sale.status()).room.drawKey;
  expect(published).toHaveLength(64);
  expect(await verify()).toMatchObject({ code: 1, output: expect.stringContaining('no draw') });
  await sale.join('tester');
  await serving(sale, 1);

  await sale.save({ opensAt: inSeconds(3000) });
  const { drawKey, drawHash } = (await sale.status()).room;
  expect([drawKey, drawHash === hash('sha256', published)]).toEqual([null, false]);
  const names = ['tester', 'ann', 'bob', 'cat'];
  for (const name of names) expect((await sale.join(name)).body).toMatchObject({ place: null, state: 'waiting' });
  await sale.save({ opensAt: inSeconds(-1) });
  const places = () => Promise.all(names.map(async (name) => (await sale.placeOf(name)).place));
  const drawn = await places();
  expect(await verify()).toMatchObject({ code: 0, output: expect.stringContaining('all 4 places') });

  await sale.save({ opensAt: inSeconds(3000) });
  expect([await places(), (await sale.status()).room.drawHash]).toEqual([drawn, drawHash]);
  expect((await sale.join('late')).body).toMatchObject({ place: 5, isDrawn: false });
});

describe.concurrent('programs that join with no choice', () => {
  test('get one unit of the only item, and are refused where there are several', async ({ expect }) => {
    const [single, sizes] = [await roomSale(), await roomSale({ items: [item({ sku: 's' }), item({ sku: 'm' })] })];
    expect((await single.join('ann')).body.lines).toEqual([{ sku: 'phone', quantity: 1 }]);
    expect((await sizes.join('ann')).body.detail).toBe('lines is required in a sale of several items.');
  });

  test('a returned unit goes to the next in line, and the status tells everyone when all is paid', async ({
    expect,
  }) => {
    const sale = await roomSale({ stock: 1 }, 600);
    for (const buyer of ['ann', 'bob', 'cat']) await sale.join(buyer);
    await serving(sale, 1);
    await flashgate.cancel((await sale.buyInTurn('ann')).body);
    await serving(sale, 2);
    await flashgate.pay(await sale.win('bob', { bearer: (await sale.pass('bob')).body.pass }));
    await expect.poll(sale.status).toMatchObject({ items: [{ state: 'sold_out' }], room: { serving: 2, waiting: 1 } });
  });
});

test('100 bots that come first and retry 100 times as often win their share of the identities', async () => {
  const sale = await roomSale({ opensAt: inSeconds(3000), stock: 220 }, 600);
  const names = Array.from({ length: 1100 }, (_, index) => (index < 100 ? `bot-${index}` : `person-${index}`));
  await inParallel(10_000, 100, (index) => sale.join(names[index % 100]));
  await inParallel(1000, 100, (index) => sale.join(names[100 + index]));
  await sale.save({ opensAt: inSeconds(-1) });
  await serving(sale, 220);
  const winners = (await inParallel(1100, 50, (index) => sale.buyInTurn(names[index]))).filter(
    (answer) => outcome(answer) === 'held',
  );
  expect(winners).toHaveLength(220);
  // 20 are expected, with a standard deviation of 3.8; the key is new each run, so the bound is five of those.
  expect(Math.abs(winners.filter(({ body }) => body.buyer.startsWith('bot')).length - 20)).toBeLessThanOrEqual(19);
});
