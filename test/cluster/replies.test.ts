import { setImmediate } from 'node:timers/promises';
import { pino } from 'pino';
import { expect, onTestFinished, test } from 'vitest';
import { RedisStore } from '../../src/runtime/redis.ts';
import { startRedis, startRedisCluster, startSentinel } from '../support/redis.js';

const KEYS = ['a', 'b', 'c', 'd'];

test.each([
  ['one Redis', startRedis],
  ['Sentinel', startSentinel],
  ['Redis Cluster', startRedisCluster],
])('the replies of %s can be taken while the loop gets no turn', async (_name, start) => {
  const server = await start();
  const redis = new RedisStore(server.url, pino({ level: 'silent' }));
  onTestFinished(server.stop);
  onTestFinished(() => redis.close());
  redis.takeReplies();
  await expect.poll(() => Promise.all(KEYS.map((key) => redis.call('set', key, key)))).toHaveLength(KEYS.length);

  const events = [];
  void setImmediate().then(() => events.push('the loop'));
  for (const key of KEYS) void redis.call('get', key).then((value) => events.push(value));
  for (const deadline = Date.now() + 20_000; events.length < KEYS.length && Date.now() < deadline; await null) {
    redis.takeReplies();
  }
  expect(events.sort()).toEqual(KEYS);
});
