import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { createServer } from 'node:tls';
import { expect, onTestFinished, test } from 'vitest';
import { startCluster } from '../support/deployment.js';
import { outcome } from '../support/driver.js';
import { forThisTest, use } from '../support/profile.js';
import { startRedis, startRedisCluster, startSentinel } from '../support/redis.js';
import { startSql } from '../support/sql.js';
import { makeCertificates } from '../support/tls.js';

const [sql, tls] = await Promise.all([use(startSql()), makeCertificates()]);

/** One process is enough here, so the API node does the worker's jobs too. */
const startOn = async (url) =>
  forThisTest(
    startCluster({
      redis: { url },
      databaseUrl: await sql.newDatabase(),
      apis: 1,
      workers: 0,
      env: { FLASHGATE_ROLE: 'all' },
    }),
  );

async function expectSelling(url) {
  const cluster = await startOn(url);
  const sale = await cluster.createSale();
  expect(outcome(await cluster.pay(await sale.win('ann')))).toBe('paid');
  expect(await sale.counts()).toMatchObject([{ sold: 1 }]);
}

test.each([
  ['one server', () => startRedis([], { tls })],
  ['Sentinel', () => startSentinel({ tls })],
  ['Cluster', () => startRedisCluster({ tls })],
])('%s sells over TLS, with a password and a CA file', async (_name, start) => {
  await expectSelling((await forThisTest(start())).url);
});

test('a host that routes by name is told the name, and a stranger CA or a wrong password stops the start', async () => {
  const redis = await forThisTest(startRedis());
  const router = createServer({ cert: readFileSync(tls.cert), key: readFileSync(tls.key) }, (socket) => {
    socket.on('error', () => {});
    if (socket.servername !== 'localhost') return socket.destroy();
    socket.pipe(connect(redis.port, '127.0.0.1').on('error', () => {})).pipe(socket);
  });
  await once(router.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void router.close());
  const url = redis.url.replace('redis:', 'rediss:').replace(/@127.*/, `@localhost:${router.address().port}`);
  await expectSelling(`${url}?ssl-ca=${tls.ca}`);
  await expect(startOn(url)).rejects.toThrow(/does not let this node in.*certificate/);
  await expect(startOn(redis.url.replace('word', 'wrong'))).rejects.toThrow(/does not let this node in.*WRONGPASS/);
});

test('an ACL without channels is refused with the one that is needed, and that one works behind an open Sentinel', async () => {
  const sentinel = await forThisTest(startSentinel({ isOpen: true }));
  const url = sentinel.url.replace(/\/\/.*@/, '//app:secret@');
  await sentinel.call('acl', 'setuser', 'app', 'on', '>secret', '~*', '+@all');
  const { message } = await startOn(url).catch((error) => error);
  expect(message).toContain('may not use PUBLISH, SUBSCRIBE');
  await sentinel.call(
    'acl',
    'setuser',
    'app',
    'reset',
    'on',
    '>secret',
    .../needs the ACL "(.*?)"/.exec(message)[1].split(' '),
  );
  await expectSelling(url);
});
