import { once } from 'node:events';
import { get } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { driver, outcome } from '../support/driver.js';
import { CLI, cli, countBy, inParallel, KEYS, startNode } from '../support/flashgate.js';
import { accepts, tempFolder, until } from '../support/processes.js';
import { use } from '../support/profile.js';
import { startRedis } from '../support/redis.js';
import { startSql } from '../support/sql.js';

const [sql, redis] = await Promise.all([use(startSql()), use(startRedis())]);
const stores = {
  FLASHGATE_REDIS_URL: redis.url,
  FLASHGATE_DATABASE_URL: await sql.newDatabase(),
  FLASHGATE_MAX_LAG_MS: 60_000,
};

async function startThree() {
  const node = await startNode(stores, { command: [process.execPath, CLI, 'serve', '--processes', '3'] });
  onTestFinished(() => node.stop());
  const listening = () => [...node.process.output.matchAll(/"pid":(\d+).*is listening/g)].map(([, pid]) => Number(pid));
  await expect.poll(listening, { timeout: 60_000 }).toHaveLength(3);
  return { node, listening, flashgate: driver([node.url]) };
}

const isAlive = (pid) => {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
};

test('three processes sell on one port, with one set of metrics, and a dead one is replaced', async () => {
  const { node, listening, flashgate } = await startThree();
  await flashgate.setRules([]);
  const sale = await flashgate.createSale({ stock: 100 });
  const metric = async (series) => {
    const { text } = await until('the metrics', () =>
      flashgate.call('GET', '/metrics', { bearer: KEYS.FLASHGATE_ADMIN_KEY }),
    );
    return text
      .split('\n')
      .filter((line) => line.startsWith(series))
      .map((line) => Number(line.split(' ').at(-1)));
  };
  const askTheTime = () =>
    inParallel(300, 50, async () => (await once(get(`${node.url}/v1/time`, { agent: false }), 'response'))[0].resume());
  const TIMES = 'flashgate_requests_total{route="GET /v1/time"';
  await askTheTime();
  expect(await metric(TIMES)).toEqual([300]);
  expect(countBy(await inParallel(150, 30, async (index) => outcome(await sale.buy(`buyer-${index}`))))).toEqual({
    held: 100,
    sold_out: 50,
  });
  await expect.poll(() => metric(`flashgate_units{sale="${sale.id}",state="held"}`)).toEqual([100]);

  for (const pid of listening().slice(0, 2)) process.kill(pid, 'SIGKILL');
  await expect.poll(listening, { timeout: 60_000 }).toHaveLength(5);
  await askTheTime();
  await expect.poll(() => metric(TIMES)).toEqual([600]);
  expect(await sale.counts()).toMatchObject([{ held: 100 }]);

  expect(await node.stop('SIGTERM')).toBe(0);
  expect(listening().filter(isAlive)).toEqual([]);
});

test('the processes end with their supervisor, even if it is killed', async () => {
  const { node } = await startThree();
  await node.stop('SIGKILL');
  await expect.poll(() => accepts(node.port)).toBe(false);
});

test('a fault of the set-up ends the command, and so does the embedded profile', async () => {
  const serve = (env) => cli(['serve', '--processes', '2'], { ...KEYS, FLASHGATE_PORT: 0, ...env });
  expect(await serve({ ...stores, FLASHGATE_SECRET: 'short' })).toMatchObject({
    code: 1,
    output: expect.stringContaining('FLASHGATE_SECRET needs'),
  });
  expect(await serve({ FLASHGATE_DATA_DIR: tempFolder('data') })).toMatchObject({
    code: 1,
    output: expect.stringContaining('--processes needs'),
  });
});
