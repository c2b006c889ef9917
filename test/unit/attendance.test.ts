import { expect, test } from 'vitest';
import { takeAttendance } from '../../src/line/attendance.ts';
import { RollCall } from '../../src/line/roll-call.ts';
import { Sightings } from '../../src/line/sightings.ts';

const SALE = { entry: 'room', room: { turnSeconds: 90 } };
const START = 1_000_000;
const TICK_MS = 250;
const [gone, ...there] = Array.from({ length: 41 }, (_waiter, index) => ({
  entry: index + 1,
  place: index + 1,
  lines: [{ item: 0, quantity: 1 }],
  isAway: false,
}));

/**
 * Holds a roll call that the first place never answers. The others answer about every `cycleMs`, and out of step.
 * It gives those who were absent while somebody could have been called, and the time until the first place was.
 */
function holdRollCall({ cycleMs, isCutOff = () => false, isBot = () => false, overloadedAt = () => 0 }) {
  const [rollCall, sightings, reach] = [new RollCall(), new Sightings(), { 0: 41 }];
  rollCall.publish(reach, START, 0);
  const cycleOf = (waiter) => (isBot(waiter) ? 0 : cycleMs * (1 + (waiter.place % 4) / 10));
  const answerAfter = (waiter, ms) => ms + cycleOf(waiter) * (0.5 + ((waiter.place * 7) % 40) / 40);
  const nextAnswers = new Map(there.map((waiter) => [waiter, answerAfter(waiter, 0)]));
  const passed = new Map();
  for (let ms = 0; ms <= 600_000; ms += TICK_MS) {
    const now = START + ms;
    for (const [waiter, dueMs] of nextAnswers) {
      if (isCutOff(ms)) nextAnswers.set(waiter, answerAfter(waiter, ms));
      if (isCutOff(ms) || ms < dueMs) continue;
      sightings.note(waiter.entry, now);
      nextAnswers.set(waiter, ms + cycleOf(waiter));
    }
    const waiters = [gone, ...there];
    const attendanceOf = takeAttendance(
      SALE,
      { waiters, reach, rollCall, sightings, overloadedAt: overloadedAt(now) },
      now,
    );
    if (!waiters.some((waiter) => attendanceOf(waiter) === 'present')) continue;
    for (const waiter of waiters) if (attendanceOf(waiter) === 'absent' && !passed.has(waiter)) passed.set(waiter, ms);
  }
  return { places: [...passed.keys()].map(({ place }) => place), afterMs: passed.get(gone) };
}

test('when answers are prompt, a roll call takes six seconds', () => {
  expect(holdRollCall({ cycleMs: 2000 })).toEqual({ places: [1], afterMs: 6000 });
});

test.each([4000, 8000, 30_000, 140_000])('when answers take %i ms, only the one who is gone is passed', (cycleMs) => {
  const { places, afterMs } = holdRollCall({ cycleMs });
  expect(places).toEqual([1]);
  expect(afterMs).toBeLessThan(4 * cycleMs);
});

test.each([
  ['a person', () => false],
  ['a bot', ({ place }) => place === 41],
])('after 20 s in which nothing got through, %s who is back first passes nobody', (_name, isBot) => {
  expect(holdRollCall({ cycleMs: 1500, isBot, isCutOff: (ms) => ms > 30_000 && ms < 50_000 }).places).toEqual([1]);
});

test('while a node refuses requests, a roll call takes five times as long', () => {
  expect(holdRollCall({ cycleMs: 2000, overloadedAt: (now) => now })).toEqual({ places: [1], afterMs: 30_000 });
});

test('no roll call takes more than ten minutes', () => {
  expect(holdRollCall({ cycleMs: 200_000, overloadedAt: (now) => now }).afterMs).toBe(600_000);
});
