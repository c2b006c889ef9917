import { inSeconds } from '../test/support/driver.js';
import { inParallel } from '../test/support/flashgate.js';
import { startRedis } from '../test/support/redis.js';
import { startSql } from '../test/support/sql.js';
import { clusterOver, infoOf } from './cluster.js';
import { contest, warmed } from './contest.js';
import { sendAtLeast } from './embedded.js';
import { openSale } from './rush.js';

export async function room() {
  const [sql, redis] = await Promise.all([startSql(), startRedis()]);
  const flashgate = await clusterOver({ sql, redis })();
  const terms = { entry: 'room', challenge: 'never', opensAt: inSeconds(3000) };
  const [small, large] = [await openSale(flashgate, terms), await openSale(flashgate, terms)];
  const route = ({ sale, target }, name) => ({ ...target, items: 0, path: `${sale.path}/${name}` });
  await inParallel(1000, 20, (index) =>
    small.sale.join(`early-${index}`, { headers: { 'x-forwarded-for': `10.200.${index >> 8}.${index & 255}` } }),
  );
  const before = await infoOf(redis, 'used_memory');
  await sendAtLeast(1_000_000, route(large, 'room'));
  const megabytes = ((await infoOf(redis, 'used_memory')) - before) / 1e6;
  const notes = `${(await large.sale.status()).room.waiting} joins took ${megabytes.toFixed(0)} MB of Redis`;
  await contest("A room's status", {
    'A thousand waiting': () => warmed({ ...route(small, 'status'), method: 'GET' }),
    'A million waiting': async () => ({ ...(await warmed({ ...route(large, 'status'), method: 'GET' })), notes }),
  });
  await flashgate.stop();
  await Promise.all([sql.stop(), redis.stop()]);
}
