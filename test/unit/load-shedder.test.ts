import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { LoadShedder } from '../../src/platform/http/load-shedder.ts';

let shedder;
let now;
beforeEach(() => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  now = 0;
  shedder = new LoadShedder(100, { elapsed: () => now });
});
afterEach(() => {
  shedder.close();
  vi.useRealTimers();
});

/** Iterations of the event loop, with their checks spread evenly. Gives how far into each the first was shed, or 0. */
function iterations(lengthsMs, checks) {
  const firstShed = [];
  for (const lengthMs of lengthsMs) {
    const from = now;
    const isShedAt = (ms) => {
      now = from + ms;
      shedder.onRequest();
      return shedder.mustShed();
    };
    const moments = Array.from({ length: checks }, (_, index) => Math.ceil(((index + 1) * lengthMs) / checks));
    firstShed.push(moments.filter(isShedAt)[0] ?? 0);
    now = from + lengthMs;
    vi.advanceTimersByTime(20);
  }
  return firstShed;
}
const idle = (ms) => iterations(Array(ms / 20).fill(20), 0);

test('a burst that clears in 0.7 s is served whole', () => {
  expect(iterations([700], 7000)).toEqual([0]);
  expect(shedder.isUnderPressure()).toBe(false);
});

test('a pause of the machine sheds nobody', () => {
  expect(iterations([5000], 256)).toEqual([0]);
  expect(shedder.isUnderPressure()).toBe(false);
});

test('a few buyers are served by a process that is slow for another reason', () => {
  expect(iterations([500, 500, 500, 500], 50)).toEqual([0, 0, 0, 0]);
  expect(shedder.isUnderPressure()).toBe(true);
});

test('a crowd is shed within its first iteration', () => {
  expect(iterations([2000], 20_000)).toEqual([701]);
});

test('once iterations have stayed long, each does its share of work, serves 64 more and sheds the rest', () => {
  expect(iterations([300, 300, 300, 300, 100], 300)).toEqual([0, 0, 0, 121 + 64, 0]);
});

test('pressure ends after two calm seconds, but the grace returns only when those who were shed have', () => {
  iterations([2000], 20_000);
  idle(2000);
  expect(shedder.isUnderPressure()).toBe(false);
  expect(iterations([600], 6000)).toEqual([221]);
  idle(7000);
  expect(iterations([600], 6000)).toEqual([0]);
});
