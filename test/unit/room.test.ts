import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buyerTagOf } from '../../src/admission/buyer-tag.ts';
import { advance, firstProgress } from '../../src/line/calling.ts';
import { TAG_SET_PARTS, TagSet } from '../../src/platform/tag-set.ts';
import { seededRandom } from '../support/flashgate.js';

const TURN_MS = 90_000;

/** Those who are still there buy within ten seconds of their call. */
function sellOut(stock, presentShare, seed) {
  const random = seededRandom(seed);
  const facts = {
    now: 0,
    isPaused: false,
    room: { admitPerSecond: 100, turnSeconds: 90 },
    lineLength: 100_000,
    freeUnits: stock,
    orderCount: 0,
  };
  let [progress, arrivals] = [firstProgress(facts), []];
  for (; facts.freeUnits > 0; facts.now += 1000) {
    const next = advance(progress, facts);
    for (let place = progress.serving; place < next.serving; place++) {
      if (random() < presentShare) arrivals.push(facts.now + random() * 10_000);
    }
    const createBuy = Math.min(facts.freeUnits, arrivals.filter((at) => at <= facts.now).length);
    arrivals = arrivals.filter((at) => at > facts.now);
    Object.assign(facts, { freeUnits: facts.freeUnits - createBuy, orderCount: facts.orderCount + createBuy });
    progress = next;
  }
  return { turns: facts.now / TURN_MS, called: progress.serving };
}

test.each([20, 100, 500])('with nine in ten gone, %i units sell within six turns', (stock) => {
  const turns = Array.from({ length: 40 }, (_, seed) => sellOut(stock, 0.1, seed).turns);
  expect(Math.max(...turns)).toBeLessThan(6);
});

test('when everyone buys, no more are called than there are units', () => {
  expect(sellOut(500, 1, 1).called).toBe(500);
});

test('a tag set agrees with a sorted array, also after being stored', () => {
  const property = fc.property(fc.array(fc.tuple(fc.boolean(), fc.nat(40)), { size: 'large' }), (steps) => {
    const [set, copy, plain] = [new TagSet(12), new TagSet(12), new Set()];
    for (const [isAdded, number] of steps) {
      // Two beginnings only, so that buckets fill.
      const tag = `${number % 2 ? 'a-' : '_Z'}${buyerTagOf(String(number)).slice(2)}`;
      for (const target of [set, plain]) target[isAdded ? 'add' : 'delete'](tag);
    }
    for (const part of TAG_SET_PARTS) copy.replacePart(part, set.textOfPart(part));
    const sorted = [...plain].sort();
    expect([copy.size, copy.range(2, 30)]).toEqual([sorted.length, sorted.slice(2, 32)]);
    expect(sorted.map((tag) => copy.rank(tag))).toEqual([...sorted.keys()]);
  });
  fc.assert(property, { seed: 2, numRuns: 30 });
});
