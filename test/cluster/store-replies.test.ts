import { setImmediate } from 'node:timers/promises';
import { pino } from 'pino';
import { expect, onTestFinished, test } from 'vitest';
import { openAppDatabase } from '../../src/app/database.ts';
import { connectToRedis } from '../../src/platform/redis/connect.ts';
import { forThisTest } from '../support/profile.js';
import { startRedis } from '../support/redis.js';
import { startSql } from '../support/sql.js';
import { makeCertificates, serverFlags } from '../support/tls.js';

const tls = await makeCertificates();

/** As under a crowd: ticks and promises run, but the event loop gets no turn until the work is done. */
async function withoutTheLoop({ thread }, work) {
  let outcome;
  void setImmediate('the loop got a turn').then((text) => (outcome ??= text));
  void work.catch(String).then((result) => (outcome ??= result));
  for (const deadline = Date.now() + 20_000; !outcome && Date.now() < deadline; await new Promise(process.nextTick)) {
    thread.takeReplies();
  }
  return outcome;
}

test('Redis answers over TLS while the event loop is busy', async () => {
  const server = await forThisTest(startRedis([], { tls }));
  const redis = await connectToRedis(server.url, pino({ level: 'silent' }));
  onTestFinished(() => redis.close());
  expect(
    await withoutTheLoop(
      redis,
      redis.call('set', 'key', 'value').then(() => redis.call('get', 'key')),
    ),
  ).toBe('value');
});

test('a whole SQL transaction runs over TLS while the event loop is busy', async () => {
  const sql = await forThisTest(startSql('mariadb', serverFlags(tls)));
  const database = openAppDatabase({ databaseUrl: `${await sql.newDatabase()}?ssl-mode=REQUIRED`, replicaUrls: [] });
  onTestFinished(database.close);
  await database.main.format.migrate();
  expect(await withoutTheLoop(database, database.main.orders.ordersOfBuyers('sale', ['nobody']))).toEqual([[]]);
});
