import { expect, test } from 'vitest';
import { startCluster } from '../support/deployment.js';
import { outcome } from '../support/driver.js';
import { use } from '../support/profile.js';
import { startSql } from '../support/sql.js';

const [primary, replica] = await Promise.all([
  use(startSql('mariadb', ['--log-bin=log', '--server-id=1'])),
  use(startSql('mariadb', ['--server-id=2'])),
]);
const [{ File, Position }] = await primary.query('SHOW MASTER STATUS');
await replica.query(
  `CHANGE MASTER TO MASTER_HOST='127.0.0.1', MASTER_PORT=${primary.port}, MASTER_USER='root', MASTER_LOG_FILE='${File}', MASTER_LOG_POS=${Position}`,
  'START SLAVE',
);
const databaseUrl = await primary.newDatabase('shop');
const flashgate = await use(
  startCluster({ apis: 1, workers: 1, databaseUrl, env: { FLASHGATE_REPLICA_URLS: `${replica.url}/shop` } }),
);

test('with the replica held back, buyers and the shop read their latest order, and the export lags', async () => {
  const sale = await flashgate.createSale();
  const exported = async () => (await flashgate.admin('GET', `/sales/${sale.id}/orders.csv`)).text;
  const early = await sale.win('ann');
  await expect.poll(exported).toContain(early.id);

  await replica.query('STOP SLAVE');
  const late = await sale.win('bob');
  await flashgate.pay(late);
  expect(outcome(await flashgate.shop('GET', late.id))).toBe('paid');
  expect(outcome(await flashgate.as('bob', 'GET', `/v1/orders/${late.id}`))).toBe('paid');
  expect(await sale.ordersOf('bob')).toMatchObject([{ state: 'paid' }]);
  expect(await exported()).not.toContain(late.id);

  await replica.stop();
  expect(await exported()).toContain(late.id);
});
