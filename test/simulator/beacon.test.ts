import { expect, test } from 'vitest';
import { outcome, scene } from './scene.js';

test(
  'while the beacon is away the draw waits with an alert, its entries stay closed, and nothing can be changed',
  scene(async ({ openSale, beacon, wait, inSeconds, alertKinds }) => {
    const sale = await openSale({ entry: 'raffle', beacon: true, opensAt: inSeconds(10) });
    await sale.join('ann');
    expect(outcome(await sale.save({ beacon: false }))).toBe('wrong_state');
    beacon.trouble = 'away';
    await wait(20);
    expect(await sale.join('late')).toMatchObject({ place: null, isDrawn: false });
    expect(outcome(await sale.save({ opensAt: inSeconds(500) }))).toBe('wrong_state');
    expect(await alertKinds()).toEqual([]);
    await wait(600);
    expect([(await sale.look('ann')).place, await sale.ordersOf('ann')]).toEqual([null, []]);
    expect(await alertKinds()).toContain('beacon');

    beacon.trouble = undefined;
    await wait(30);
    expect([await sale.look('ann'), await sale.look('late')]).toMatchObject([
      { place: 1, state: 'done' },
      { place: 2, state: 'waiting' },
    ]);
    expect(await alertKinds()).not.toContain('beacon');
  }),
);

test(
  'a clock that is set back after the entries have closed still takes a round from after the opening',
  scene(async ({ openSale, beacon, wait, inSeconds, world }) => {
    const opensAt = inSeconds(10);
    const sale = await openSale({ entry: 'raffle', beacon: true, opensAt });
    await sale.join('ann');
    const chain = await beacon.chain();
    beacon.chain = () => world.sleep(60_000).then(() => chain);
    await wait(15);
    world.correctClock(-300_000);
    await wait(600);
    expect(beacon.timeOf((await sale.status()).room.beacon.round)).toBeGreaterThan(Date.parse(opensAt));
  }),
);
