import { setImmediate } from 'node:timers/promises';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Pressure } from '../../src/runtime/pressure.ts';

let pressure;
beforeEach(() => {
  vi.useFakeTimers({ toFake: ['Date', 'setInterval', 'clearInterval'] });
  pressure = new Pressure(100);
});
afterEach(() => {
  pressure.close();
  vi.useRealTimers();
});

/** Rounds of the event loop, with their checks spread evenly. Gives how far into each the first was shed, or 0. */
async function rounds(lengthsMs, checks, { runsTimers = true } = {}) {
  const firstShed = [];
  for (const lengthMs of lengthsMs) {
    const from = Date.now();
    const moments = Array.from({ length: checks }, (_, index) => Math.ceil(((index + 1) * lengthMs) / checks));
    firstShed.push(moments.filter((ms) => pressure.mustShed(from + ms))[0] ?? 0);
    vi.setSystemTime(from + lengthMs - (runsTimers ? 20 : 0));
    if (runsTimers) vi.advanceTimersByTime(20);
    // The loop reads its input between any two of these.
    await setImmediate();
    await setImmediate();
  }
  return firstShed;
}
const idle = (ms) => rounds(Array(ms / 20).fill(20), 0);

test('a burst that clears in 0.7 s is served whole', async () => {
  expect(await rounds([700], 7000)).toEqual([0]);
  expect(pressure.isHigh(Date.now())).toBe(false);
});

test('a pause of the machine sheds nobody', async () => {
  expect(await rounds([5000], 256)).toEqual([0]);
  expect(pressure.isHigh(Date.now())).toBe(false);
});

test('a few buyers are served by a process that is slow for another reason', async () => {
  expect(await rounds([500, 500, 500, 500], 50)).toEqual([0, 0, 0, 0]);
  expect(pressure.isHigh(Date.now())).toBe(true);
});

test('short rounds shed nobody, however long the loop runs no timer', async () => {
  expect(await rounds(Array(48).fill(100), 1024, { runsTimers: false })).toEqual(Array(48).fill(0));
});

test('a crowd is shed within its first round', async () => {
  expect(await rounds([2000], 20_000)).toEqual([701]);
});

test('once rounds have stayed long, each does its share of work, serves 64 more and sheds the rest', async () => {
  expect(await rounds([300, 300, 300, 300, 100], 300)).toEqual([0, 0, 0, 121 + 64, 0]);
});

test('pressure ends after two calm seconds, but patience returns only when those who were shed have', async () => {
  await rounds([2000], 20_000);
  await idle(2000);
  expect(pressure.isHigh(Date.now())).toBe(false);
  expect(await rounds([600], 6000)).toEqual([221]);
  await idle(7000);
  expect(await rounds([600], 6000)).toEqual([0]);
});
