import { connect } from 'amqplib';
import { Redis } from 'ioredis';
import { LANES, streamKey } from '../dist/orders/gate/keys.js';
import { startCluster, startEmbedded } from '../test/support/deployment.js';
import { until } from '../test/support/processes.js';
import { startRabbitMq } from '../test/support/rabbitmq.js';
import { startRedis } from '../test/support/redis.js';
import { startSql } from '../test/support/sql.js';
import { baseline } from './baselines/run.js';
import { contest, floor } from './contest.js';
import { BENCH_ENV, onFresh, openSale, ordersStored, soldOutAnswers, storing, warmUp } from './rush.js';

/** One API node and one worker over the given servers, with an empty Redis and a new database. */
export const clusterOver =
  ({ sql, redis }, env, morePids = []) =>
  async () => {
    await redis.call('flushall');
    const cluster = await startCluster({
      apis: 1,
      workers: 1,
      redis,
      databaseUrl: await sql.newDatabase(),
      env: { ...BENCH_ENV, ...env },
      guards: 'default',
    });
    const client = new Redis(
      redis.url.split('?')[0],
      redis.url.startsWith('rediss') ? { tls: { rejectUnauthorized: false } } : {},
    );
    return {
      ...cluster,
      pids: [...[...cluster.nodes, sql, redis].map((server) => server.process.pid), ...morePids],
      /** A cluster's processes go on getting faster for about twenty seconds. */
      warmUpSeconds: 10,
      async drain() {
        const from = performance.now();
        const isEmpty = async () =>
          !(await Promise.all(LANES.map((lane) => client.xlen(streamKey(lane))))).some(Boolean);
        await until('the queue to drain', isEmpty, 300_000);
        return (performance.now() - from) / 1000;
      },
      stop: () => Promise.all([client.quit(), cluster.stop()]),
    };
  };

const infoOf = async (redis, field) => Number(new RegExp(`^${field}:(\\d+)`, 'm').exec(await redis.call('info'))[1]);

export async function cluster() {
  const [sql, redis, rabbit] = await Promise.all([startSql(), startRedis(), startRabbitMq()]);
  rabbit.connection = await connect(rabbit.url);
  const servers = { sql, redis, rabbit };
  const commands = async () =>
    (await infoOf(redis, 'total_commands_processed')) +
    Number((await sql.query("SHOW GLOBAL STATUS LIKE 'Questions'"))[0].Value);

  await contest('Cluster', {
    Floor: floor,
    'Direct SQL': () => baseline('direct', servers),
    Textbook: () => baseline('textbook', servers),
    'Tuned textbook': () => baseline('tuned', servers),
    'Flashgate, orders stored': onFresh(clusterOver(servers), async (flashgate) => {
      await warmUp(flashgate);
      const before = await infoOf(redis, 'used_memory');
      const result = await ordersStored(flashgate, await openSale(flashgate));
      const bytes = ((await infoOf(redis, 'used_memory')) - before) / result.requests;
      return { ...result, notes: `${bytes.toFixed(0)} bytes of Redis per order` };
    }),
    'Flashgate, sold-out answers': onFresh(clusterOver(servers), async (flashgate) => {
      let before;
      const result = await soldOutAnswers(flashgate, async () => {
        before = await commands();
      });
      const share = (100 * ((await commands()) - before)) / result.requests;
      return { ...result, notes: `Redis and SQL commands: ${share.toFixed(2)}% of requests` };
    }),
  });
  await rabbit.connection.close();
  await Promise.all([sql, redis, rabbit].map((server) => server.stop()));
}

/** The same cluster on each SQL server, and one process on PostgreSQL. */
export async function postgres() {
  const [mariadb, sql, redis] = await Promise.all([startSql('mariadb'), startSql('postgres'), startRedis()]);
  const alone = async () =>
    startEmbedded({ ...BENCH_ENV, FLASHGATE_DATABASE_URL: await sql.newDatabase() }, { guards: 'default' });
  await contest('PostgreSQL', {
    Floor: floor,
    'Orders stored, cluster on MariaDB': onFresh(clusterOver({ sql: mariadb, redis }), storing()),
    'Orders stored, cluster on PostgreSQL': onFresh(clusterOver({ sql, redis }), storing()),
    'Orders stored, one process on PostgreSQL': onFresh(alone, storing()),
  });
  await Promise.all([mariadb, sql, redis].map((server) => server.stop()));
}
