import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { setImmediate } from 'node:timers/promises';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Pressure } from '../../src/runtime/pressure.ts';

let [pressure, repliesTaken] = [];
beforeEach(() => {
  vi.useFakeTimers({ toFake: ['Date', 'setInterval', 'clearInterval'] });
  repliesTaken = 0;
  pressure = new Pressure(100, { take: () => repliesTaken++, every: 200 });
});
afterEach(() => {
  pressure.close();
  vi.useRealTimers();
});

/** Rounds of the event loop, with their checks spread evenly. Gives how far into each the first was shed, or 0. */
function rounds(lengthsMs, checks) {
  const firstShed = [];
  for (const lengthMs of lengthsMs) {
    const from = Date.now();
    const moments = Array.from({ length: checks }, (_, index) => Math.ceil(((index + 1) * lengthMs) / checks));
    firstShed.push(moments.filter((ms) => pressure.mustShed(from + ms))[0] ?? 0);
    vi.setSystemTime(from + lengthMs - 20);
    vi.advanceTimersByTime(20);
  }
  return firstShed;
}
const idle = (ms) => rounds(Array(ms / 20).fill(20), 0);

test('a burst that clears in 0.7 s is served whole', () => {
  expect(rounds([700], 7000)).toEqual([0]);
  expect(pressure.isHigh(Date.now())).toBe(false);
});

test('a pause of the machine sheds nobody', () => {
  expect(rounds([5000], 256)).toEqual([0]);
  expect(pressure.isHigh(Date.now())).toBe(false);
});

test('a few buyers are served by a process that is slow for another reason', () => {
  expect(rounds([500, 500, 500, 500], 50)).toEqual([0, 0, 0, 0]);
  expect(pressure.isHigh(Date.now())).toBe(true);
});

test('a crowd is shed within its first round', () => {
  expect(rounds([2000], 20_000)).toEqual([701]);
});

test('once rounds have stayed long, each does its share of work, serves 64 more and sheds the rest', () => {
  expect(rounds([300, 300, 300, 300, 100], 300)).toEqual([0, 0, 0, 121 + 64, 0]);
});

test('pressure ends after two calm seconds, but patience returns only when those who were shed have', () => {
  rounds([2000], 20_000);
  idle(2000);
  expect(pressure.isHigh(Date.now())).toBe(false);
  expect(rounds([600], 6000)).toEqual([221]);
  idle(7000);
  expect(rounds([600], 6000)).toEqual([0]);
});

test("a long round takes the stores' replies, and short ones leave that to the loop", async () => {
  const taken = [];
  for (const requests of [150, 150, 1000]) {
    for (let request = 0; request < requests; request++) pressure.betweenRequests(Date.now());
    await setImmediate();
    taken.push(repliesTaken);
  }
  expect(taken).toEqual([0, 0, 5]);
});

test('a crowd that is always ready does not keep the loop from its other work', async () => {
  const sockets = [];
  let reads = 0;
  const echo = (socket) => {
    sockets.push(socket);
    return socket
      .on('error', () => {})
      .on('data', (data) => {
        pressure.betweenRequests(Date.now() + ++reads / 20);
        socket.write(data);
      });
  };
  const server = createServer(echo).listen(0, '127.0.0.1');
  await once(server, 'listening');
  while (sockets.length < 2400) {
    const client = echo(connect(server.address().port, '127.0.0.1'));
    await Promise.all([once(client, 'connect'), once(server, 'connection')]);
  }
  await setImmediate();
  for (const socket of sockets) socket.write('.');
  while (reads === 0) await setImmediate();
  for (const socket of sockets) socket.destroy();
  server.close();
  // Left alone, libuv makes 48 times 1,024.
  expect(reads).toBeLessThan(3 * sockets.length);
});
