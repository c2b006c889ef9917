import { OPEN_FOR_MS, OPENS_AFTER_MS } from './sales.js';

const troubleOf = (partOf, kinds, longestMs) => async (night, chance) => {
  const part = partOf(night);
  part.trouble = chance.pick(kinds);
  await night.world.sleep(chance.upTo(longestMs));
  part.trouble = undefined;
};

const FAULTS = {
  async restart({ world }, chance) {
    world.transactionsToLive = chance.upTo(30);
    if (!(await world.until(() => !world.app, 10_000, 100))) world.kill();
    await world.sleep(chance.upTo(4000));
    await world.start();
  },

  async passingStep({ world }, chance) {
    const ms = chance.pick([-3_600_000, 58 * 60_000, -5000, 90_000]);
    world.stepClock(ms);
    world.passingStepMs = ms;
    await world.sleep(500 + chance.upTo(4000));
    world.stepClock(-ms);
    world.passingStepMs = 0;
  },

  async lastingStep({ world }, chance) {
    if (chance.happens(0.3)) world.correctClock(chance.pick([-90_000, 15_000]));
  },

  database: troubleOf(({ world }) => world.database, ['away', 'full', 'deaf'], 8000),
  mailServer: troubleOf(({ mailServer }) => mailServer, ['away', 'flaky'], 40_000),
  shop: troubleOf(({ shop }) => shop, ['away', 'flaky'], 20_000),
  beacon: troubleOf(({ beacon }) => beacon, ['away'], 60_000),
  provider: troubleOf(({ provider }) => provider, ['away', 'flaky', 'flaky', 'busy', 'poor'], 40_000),
};

const STRANDS = [
  ['restart', 'restart', 'passingStep', 'lastingStep'],
  ['database', 'mailServer', 'shop', 'provider', 'provider'],
  ['beacon'],
];

/** The faults of different strands come beside each other. One night in eight has none. */
export async function playFaults(night, strands = STRANDS) {
  const { world } = night;
  if (world.chanceOf('calm').happens(1 / 8)) return;
  await Promise.all(
    strands.map(async (faults) => {
      const chance = world.chanceOf(`faults ${faults}`);
      for (
        await world.sleep(chance.upTo(OPENS_AFTER_MS));
        world.elapsed < OPENS_AFTER_MS + OPEN_FOR_MS;
        await world.sleep(chance.upTo(40_000))
      ) {
        const fault = chance.pick(faults);
        world.note('a fault:', fault);
        night.troubledAt = world.elapsed;
        await FAULTS[fault](night, chance);
      }
    }),
  );
}
