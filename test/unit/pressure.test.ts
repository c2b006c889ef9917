import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Pressure } from '../../src/runtime/pressure.ts';

let pressure;
beforeEach(() => {
  vi.useFakeTimers();
  pressure = new Pressure(100);
});
afterEach(() => vi.useRealTimers());

/** One turn of the event loop, with its checks spread evenly. Gives how far in the first was shed, if any was. */
function turn(lengthMs, checks) {
  const from = Date.now();
  const moments = Array.from({ length: checks }, (_, index) => Math.ceil(((index + 1) * lengthMs) / checks));
  const shed = moments.filter((ms) => pressure.mustShed(from + ms));
  vi.setSystemTime(from + lengthMs - 20);
  vi.advanceTimersByTime(20);
  return shed[0];
}

test('a burst that clears in 0.7 s is served whole', () => {
  expect(turn(700, 7000)).toBeUndefined();
  expect(pressure.isHigh(Date.now())).toBe(false);
});

test('a pause of the machine sheds nobody', () => {
  expect(turn(5000, 256)).toBeUndefined();
  expect(pressure.isHigh(Date.now())).toBe(false);
});

test('a few buyers are served by a process that is slow for another reason', () => {
  expect([500, 500, 500, 500].flatMap((ms) => turn(ms, 50) ?? [])).toEqual([]);
  expect(pressure.isHigh(Date.now())).toBe(true);
});

test('a crowd is shed within its first turn', () => {
  expect(turn(2000, 20_000)).toBe(701);
});

test('once turns have stayed long, each does its share of work and sheds the rest', () => {
  expect([300, 300, 300, 300, 100].map((ms) => turn(ms, ms))).toEqual([
    undefined,
    undefined,
    undefined,
    121 + 64,
    undefined,
  ]);
});

test('pressure ends after two calm seconds, but patience returns only when those who were shed have', () => {
  turn(2000, 20_000);
  vi.advanceTimersByTime(2000);
  expect(pressure.isHigh(Date.now())).toBe(false);
  expect(turn(600, 6000)).toBe(221);
  vi.advanceTimersByTime(7000);
  expect(turn(600, 6000)).toBeUndefined();
});
