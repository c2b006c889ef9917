import { setTimeout } from 'node:timers/promises';
import { BuyerClient } from '../dist/client/index.js';
import { inSeconds } from '../test/support/driver.js';
import { inParallel, tokenOf } from '../test/support/flashgate.js';
import { until } from '../test/support/processes.js';
import { startRedis } from '../test/support/redis.js';
import { startSql } from '../test/support/sql.js';
import { clusterOver } from './cluster.js';
import { contest, floor } from './contest.js';
import { sendAtLeast, start } from './embedded.js';
import { onFresh, openSale } from './rush.js';
import { cpuSeconds, load, memoryMb, warm } from './wrk.js';

const choiceOf = (size) => [{ sku: `item-${size % 8}` }];
const addressOf = (index) => ({ 'x-forwarded-for': `10.200.${index >> 8}.${index & 255}` });
const secondsSince = (from) => ((performance.now() - from) / 1000).toFixed(1);

/** A room that opens later, with 500 units in eight sizes, and the wrk target that joins it. */
async function openRoom(flashgate) {
  const { sale, target } = await openSale(flashgate, { entry: 'room', opensAt: inSeconds(3000), items: 8, stock: 63 });
  const items = sale.document.items.map((item, size) => ({ ...item, stock: size < 4 ? 63 : 62 }));
  const open = () => sale.save({ items, opensAt: inSeconds(0) });
  return { sale, open, target: { ...target, items: 0, path: `${sale.path}/room`, json: { lines: choiceOf(0) } } };
}

export async function joinsStored(flashgate) {
  await warm(async (pace) => load({ ...(await openRoom(flashgate)).target, ...pace }));
  const { sale, target } = await openRoom(flashgate);
  const result = await load(target);
  return { ...result, perSecond: (await sale.status()).room.waiting / result.seconds };
}

async function drawAMillion(flashgate) {
  const { sale, open, target } = await openRoom(flashgate);
  await sendAtLeast(1_000_000, target);
  await sale.choose('watcher', [{ sku: sale.document.items[0].sku }]);
  const from = performance.now();
  await open();
  const polling = load({ ...target, method: 'GET', path: `${sale.path}/status`, seconds: 10 });
  await until('the draw', async () => (await sale.placeOf('watcher')).place, 120_000);
  const seconds = secondsSince(from);
  const { p99Ms } = await polling;
  const { total } = (await flashgate.call('GET', `${sale.path}/draw`)).body;
  const peakMb = memoryMb(target.pids[0], 'VmHWM').toFixed(0);
  console.log(
    `\n${total} entries were drawn in ${seconds} s. The status had p99 ${p99Ms.toFixed(0)} ms, and the peak was ${peakMb} MB.`,
  );

  await inParallel(70, 1, async () => (await openSale(flashgate, { entry: 'room' })).sale.status());
  await setTimeout(40_000);
  const before = cpuSeconds(target.pids);
  await setTimeout(10_000);
  console.log(
    `Beside 70 more rooms, with nobody answering, the process used ${((cpuSeconds(target.pids) - before) * 10).toFixed(0)}% of a core.`,
  );
}

async function sellToAThinCrowd(flashgate) {
  const { sale, open } = await openRoom(flashgate);
  const clients = Array.from({ length: 3000 }, (_client, index) => {
    const send = (url, init) => fetch(url, { ...init, headers: { ...init.headers, ...addressOf(index) } });
    return new BuyerClient({ url: flashgate.urls[0], sale: sale.id, token: tokenOf(`buyer-${index}`), fetch: send });
  });
  const linesOf = (index) => choiceOf(Math.floor(index / 10));
  await inParallel(clients.length, 20, (index) => clients[index].join({ lines: linesOf(index) }));
  const ends = [];
  const visits = clients.map(async (client, index) => {
    if (index % 10 < 7) return;
    const end = new AbortController();
    ends.push(end);
    const options = { lines: linesOf(index), key: 'one', signal: end.signal };
    if ((await client.waitForTurn(options)).state === 'called') await client.buy(options);
  });
  const ended = Promise.allSettled(visits);
  const from = performance.now();
  await open();
  const held = async () =>
    (await flashgate.admin('GET', `/sales/${sale.id}/live`)).body.items.reduce((sum, item) => sum + item.held, 0);
  await until('every unit to be held', async () => (await held()) === 500, 600_000);
  console.log(
    `\nWith 70% of 3,000 absent, 500 units in eight sizes were held after ${secondsSince(from)} s. A turn lasts 90 s.`,
  );
  for (const end of ends) end.abort();
  await ended;
}

export async function room() {
  const [sql, redis] = await Promise.all([startSql(), startRedis()]);
  await contest('Joins', {
    Floor: floor,
    'Joins stored, embedded': onFresh(start, joinsStored),
    'Joins stored, cluster': onFresh(clusterOver({ sql, redis }), joinsStored),
  });
  await Promise.all([sql.stop(), redis.stop()]);
  await onFresh(start, sellToAThinCrowd)();
  await onFresh(start, drawAMillion)();
}
