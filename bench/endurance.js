import { item } from '../test/support/driver.js';
import { startRedis } from '../test/support/redis.js';
import { startSql } from '../test/support/sql.js';
import { clusterOver } from './cluster.js';
import { contest, warmed } from './contest.js';
import { start } from './embedded.js';
import { onFresh, openSale, ordersStored, storing, warmUp } from './rush.js';

/** Purchases are spread evenly over this many live sales. */
const overSales = (count, stock) =>
  onFresh(start, async (flashgate) => {
    const { sale, target } = await openSale(flashgate);
    for (let index = 0; index < count; index++) {
      await flashgate.handleOf(`many-${index}`, sale.document).save({ items: [item({ stock })] });
    }
    return warmed({ ...target, path: '/v1/sales/many-%d/items/phone/orders', items: count });
  });

export async function sales() {
  await contest('Sold-out answers, by the number of live sales', {
    '30 sales': overSales(30, 5),
    '200 sales': overSales(200, 5),
  });
  await contest('Orders, by the number of live sales', {
    '30 sales': overSales(30, 1e6),
    '200 sales': overSales(200, 1e6),
  });
}

async function forAMinute(flashgate) {
  await warmUp(flashgate);
  let notes;
  const drain = async () => {
    const seconds = (await flashgate.drain?.()) ?? 0;
    notes = `queue empty after ${seconds.toFixed(2)} s`;
    return seconds;
  };
  const result = await ordersStored({ ...flashgate, drain }, await openSale(flashgate), {
    seconds: 60,
    mayRefuse: true,
  });
  return { ...result, notes };
}

export async function minute() {
  const [sql, redis] = await Promise.all([startSql(), startRedis()]);
  for (const [profile, deploy] of Object.entries({ embedded: start, cluster: clusterOver({ sql, redis }) })) {
    await contest(`Orders stored without a pause, ${profile}`, {
      'Five seconds': onFresh(deploy, storing()),
      'A minute': onFresh(deploy, forAMinute),
    });
  }
  await Promise.all([sql.stop(), redis.stop()]);
}
