import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { setImmediate } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { betweenRequests } from '../../src/platform/http/between-requests.ts';
import { createTunedServer } from '../../src/platform/http/tuning/index.ts';
import { IterationLimit } from '../../src/platform/http/tuning/iteration-limit.ts';
import { receiveBody } from '../../src/platform/http/tuning/request-body.ts';
import { PRETENURING_FLAG } from '../../src/platform/http/tuning/v8.ts';

async function serve(handle) {
  const { server, listen } = createTunedServer({}, { deferrablePaths: /^$/ }, handle);
  const stop = await listen('127.0.0.1', 0);
  onTestFinished(() => Promise.all([stop(), server.closeAllConnections()]));
  return { server, connect: () => connect(server.address().port, '127.0.0.1').on('error', () => {}) };
}

test('V8 still has the flag that turns pretenuring off', () => {
  expect(String(execFileSync(process.execPath, ['--v8-options']))).toContain(PRETENURING_FLAG.replace('--no-', '--'));
});

test('a body arrives without its stream being read, and the connection serves the next request', async () => {
  const seen = [];
  const site = await serve((request, response) => {
    let text = '';
    receiveBody(request, (chunk) => {
      text += chunk ?? '';
      if (chunk) return;
      seen.push([text, request.readableDidRead]);
      response.end();
    });
  });
  site.connect().write('POST / HTTP/1.1\r\nHost: x\r\nContent-Length: 2\r\n\r\nhi'.repeat(2));
  await expect
    .poll(() => seen)
    .toEqual([
      ['hi', false],
      ['hi', false],
    ]);
});

test('a hundred waiting connections are accepted in one iteration of the event loop', async () => {
  const site = await serve(() => {});
  let accepted = 0;
  site.server.on('connection', () => accepted++);
  // Another process connects while this one is blocked, so that all of them are waiting when its event loop runs again.
  const client = `let left = 100; for (let n = 0; n < 100; n++) require('net').connect(${site.server.address().port}, '127.0.0.1', () => --left || process.exit())`;
  execFileSync(process.execPath, ['-e', client]);
  while (accepted === 0) await setImmediate();
  expect(accepted).toBe(100);
});

test("a long iteration takes the stores' replies between its requests, and a short one leaves that to the loop", async () => {
  let served = 0;
  const takenAfter = [];
  const takeRepliesIfDue = betweenRequests(400, () => takenAfter.push(served));
  const site = await serve((_request, response) => {
    takeRepliesIfDue();
    served++;
    response.end();
  });
  for (const requests of [300, 300, 900]) {
    const total = served + requests;
    site.connect().resume().write('GET / HTTP/1.1\r\nHost: x\r\n\r\n'.repeat(requests));
    await expect.poll(() => served).toBe(total);
  }
  expect(takenAfter).toEqual([600 + 399, 600 + 799]);
});

test('sockets that are always ready do not keep the loop from its other work', async () => {
  const limit = new IterationLimit();
  onTestFinished(() => limit.close());
  const sockets = [];
  let reads = 0;
  const echo = (socket) => {
    sockets.push(socket);
    return socket
      .on('error', () => {})
      .on('data', (data) => {
        limit.onRequest(Date.now() + ++reads / 20);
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
