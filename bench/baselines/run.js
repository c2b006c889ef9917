import { cli, KEYS } from '../../test/support/flashgate.js';
import { accepts, freePort, launch, until } from '../../test/support/processes.js';
import { query } from '../../test/support/sql.js';
import { benchFile, load, warm } from '../wrk.js';

/** Orders that a baseline stores per second, the time to drain its queue included. */
export async function baseline(kind, { sql, redis, rabbit }) {
  const [databaseUrl, port] = [await sql.newDatabase(), await freePort()];
  await cli(['migrate'], { FLASHGATE_DATABASE_URL: databaseUrl });
  await query(databaseUrl, "INSERT INTO items VALUES (1, 0, 'item', 10000000, 0, 0, 1)");
  await redis.call('flushall');
  const env = { ...KEYS, DATABASE_URL: databaseUrl, REDIS_URL: redis.url, AMQP_URL: rabbit.url };
  const start = (file, ...args) => launch(process.execPath, [benchFile(`baselines/${file}`), kind, ...args], { env });
  const processes = [
    await start('api.js', port).ready(() => accepts(port)),
    ...(kind === 'direct' ? [] : [start('worker.js')]),
  ];
  const pids = [...processes, sql.process, redis.process, rabbit.process].map(({ pid }) => pid);
  const stored = async () => (await query(databaseUrl, 'SELECT held FROM items'))[0].held;

  async function run(options) {
    const before = await stored();
    const result = await load({ url: `http://127.0.0.1:${port}`, path: '/orders', pids, ...options });
    if (result.refused > 0) throw new Error(`The baseline refused ${result.refused} purchases.`);
    const drainFrom = performance.now();
    await until('the queue to drain', async () => (await stored()) - before >= result.requests, 300_000);
    return {
      ...result,
      perSecond: ((await stored()) - before) / (result.seconds + (performance.now() - drainFrom) / 1000),
    };
  }

  await warm(run);
  const result = await run();
  await Promise.all(processes.map((child) => child.stop()));
  const channel = await rabbit.connection.createChannel();
  await channel.deleteQueue('orders');
  return result;
}
