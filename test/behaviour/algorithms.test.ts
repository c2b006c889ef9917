import fc from 'fast-check';
import { pino } from 'pino';
import { afterAll, describe, expect, test } from 'vitest';
import { limitOf } from '../../src/admission/limits/limit.ts';
import { MemoryLimits } from '../../src/admission/limits/memory-limits.ts';
import { RedisLimits } from '../../src/admission/limits/redis-limits.ts';
import { connectToRedis } from '../../src/platform/redis/connect.ts';
import { use } from '../support/profile.js';
import { startRedis } from '../support/redis.js';

const START = 1_800_000_000_000;
const RATED = ['fixed_window', 'sliding_window', 'token_bucket', 'leaky_bucket'];

async function inRedis() {
  const redis = await connectToRedis((await use(startRedis())).url, pino({ level: 'silent' }));
  afterAll(() => redis.close());
  return new RedisLimits(redis);
}
const store = process.env.TEST_PROFILE === 'cluster' ? await inRedis() : new MemoryLimits();

let rules = 0;
function limiter(rule) {
  const limits = [limitOf({ name: `rule ${rules++}`, on: 'orders', per: 'all', ...rule })];
  const claim = (ms) => ({ subjects: ['all'], now: START + ms, since: START });
  const takeAll = (times) => Promise.all(times.map((ms) => store.take(limits, claim(ms))));
  return {
    takeAll,
    giveBack: (ms) => store.giveBack(limits, claim(ms)),
    /** The times that are admitted. Each second goes as one batch, as under load. */
    async admitted(times) {
      const passed = [];
      for (const second of new Set(times.map((ms) => Math.floor(ms / 1000)))) {
        const batch = times.filter((ms) => Math.floor(ms / 1000) === second);
        const decisions = await takeAll(batch);
        passed.push(...batch.filter((_ms, index) => decisions[index].refusedBy === undefined));
      }
      return passed;
    },
  };
}

/** Each algorithm as a statement about all that was admitted before. */
function model(algorithm, limit, windowMs, times) {
  const passed = [];
  let windowFrom = -Infinity;
  const fits = {
    fixed_window(now) {
      if (now >= windowFrom + windowMs) windowFrom = now;
      return passed.filter((at) => at >= windowFrom).length < limit;
    },
    sliding_window: (now) => passed.filter((at) => at > now - windowMs).length < limit,
    bucket: (now) => passed.every((at, index) => (passed.length - index + 1 - limit) * windowMs <= (now - at) * limit),
  };
  const isAdmitted = fits[algorithm] ?? (algorithm === 'concurrency' ? fits.sliding_window : fits.bucket);
  for (const now of times) if (isAdmitted(now)) passed.push(now);
  return passed;
}

describe.each([...RATED, 'concurrency'])('%s', (algorithm) => {
  test('admits what the model admits', async () => {
    const gaps = fc.array(fc.oneof(fc.nat(3), fc.nat(900)), { maxLength: 60, size: 'max' });
    const property = fc.asyncProperty(
      fc.integer({ min: 1, max: 8 }),
      fc.integer({ min: 1, max: 3 }),
      gaps,
      async (limit, windowSeconds, steps) => {
        const times = steps.map((_gap, index) => steps.slice(0, index + 1).reduce((sum, gap) => sum + gap));
        expect(await limiter({ algorithm, limit, windowSeconds }).admitted(times)).toEqual(
          model(algorithm, limit, windowSeconds * 1000, times),
        );
      },
    );
    await fc.assert(property, { seed: 4, numRuns: 60 });
  });

  test('admits 10 of 50 in one millisecond', async () => {
    const decisions = await limiter({ algorithm, limit: 10 }).takeAll(Array(50).fill(0));
    const waits = decisions.filter(({ refusedBy }) => refusedBy === undefined).map(({ waitMs }) => Math.round(waitMs));
    expect(waits).toEqual(Array.from({ length: 10 }, (_, index) => (algorithm === 'leaky_bucket' ? index * 100 : 0)));
  });
});

describe.each(RATED)('%s', (algorithm) => {
  test.each([
    [1, 5, 100],
    [1500, 1, 4],
    [5000, 1, 3],
  ])('overloaded, keeps to %i in %i s', async (limit, windowSeconds, seconds) => {
    const expected = (limit / windowSeconds) * seconds;
    const times = Array.from({ length: expected * 3 }, (_, index) =>
      Math.floor((index * seconds * 1000) / (expected * 3)),
    );
    expect(
      Math.abs((await limiter({ algorithm, limit, windowSeconds }).admitted(times)).length - expected),
    ).toBeLessThanOrEqual(limit);
  });

  test('never refuses a client that stays just under the limit for an hour', async () => {
    const times = Array.from({ length: 600 }, (_, index) => index * 6001);
    expect(await limiter({ algorithm, limit: 10, windowSeconds: 60 }).admitted(times)).toEqual(times);
  });
});

test('a permit comes back when it is returned, or when it lapses', async () => {
  const { admitted, giveBack } = limiter({ algorithm: 'concurrency', limit: 2 });
  expect(await admitted([0, 1, 2])).toEqual([0, 1]);
  giveBack(1);
  expect(await admitted([3, 4, 15_000, 15_001])).toEqual([3, 15_000]);
});

test('a warm-up ramp rises from a tenth of the limit', async () => {
  const { admitted } = limiter({ algorithm: 'fixed_window', limit: 100, warmUpSeconds: 10 });
  const counts = [];
  for (const ms of [0, 5000, 20_000]) counts.push((await admitted(Array(200).fill(ms))).length);
  expect(counts).toEqual([10, 50, 100]);
});
