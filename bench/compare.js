import { join } from 'node:path';
import { startRedis } from '../test/support/redis.js';
import { startSql } from '../test/support/sql.js';
import { clusterOver } from './cluster.js';
import { contest } from './contest.js';
import { start } from './embedded.js';
import { joinsStored } from './room.js';
import { onFresh, soldOutAnswers, storing } from './rush.js';

/** Runs this checkout in turns with the built checkouts that BENCH_AGAINST lists, with commas between them. */
export async function compare() {
  const checkouts = [...process.env.BENCH_AGAINST.split(','), join(import.meta.dirname, '..')];
  const [sql, redis] = await Promise.all([startSql(), startRedis()]);
  const measures = {
    'Orders stored, embedded': onFresh(start, storing()),
    'Orders stored, cluster': onFresh(clusterOver({ sql, redis }), storing()),
    'Joins stored': onFresh(start, joinsStored),
    'Sold-out answers': onFresh(start, soldOutAnswers),
  };
  for (const [title, measure] of Object.entries(measures)) {
    const inCheckout = (checkout) => () => {
      process.env.BENCH_CLI = join(checkout, 'dist/cli/main.js');
      return measure();
    };
    await contest(title, Object.fromEntries(checkouts.map((checkout) => [checkout, inCheckout(checkout)])));
  }
  await Promise.all([sql.stop(), redis.stop()]);
}
