import { once } from 'node:events';
import net from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { readAhead } from '../../src/platform/http/tuning/read-ahead.ts';

async function plainPair() {
  const server = net.createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const near = net.connect({ host: '127.0.0.1', port: server.address().port });
  const [[far]] = await Promise.all([once(server, 'connection'), once(near, 'connect')]);
  onTestFinished(() => {
    for (const socket of [near, far]) socket.destroy();
    server.close();
  });
  const chunks = [];
  await once(
    near.on('data', (chunk) => chunks.push(chunk)),
    'resume',
  );
  return { near, far: far.setNoDelay(), received: () => Buffer.concat(chunks).toString() };
}

test('bytes read ahead and bytes read by the loop arrive once each, in order', async () => {
  const { near, far, received } = await plainPair();
  const text = Array.from({ length: 200_000 }, (_, number) => number).join();
  readAhead(near);
  far.end(text);
  for (const deadline = Date.now() + 20_000; !received() && Date.now() < deadline; await null) readAhead(near);
  expect(received()).toMatch(/^0,1,2,/);
  near.on('data', () => queueMicrotask(() => readAhead(near)));
  await once(near, 'end');
  expect(received()).toBe(text);
});

test('a connection whose reset was read ahead still closes', async () => {
  const { near, far } = await plainPair();
  const closing = new Promise((closed) => near.on('error', () => {}).on('close', closed));
  far.resetAndDestroy();
  readAhead(near);
  await closing;
  expect(() => readAhead(near)).not.toThrow();
});
