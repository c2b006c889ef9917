import { setTimeout } from 'node:timers/promises';
import { item } from '../test/support/driver.js';
import { inParallel } from '../test/support/flashgate.js';
import { start } from './embedded.js';
import { openSale } from './rush.js';
import { cpuSeconds, memoryMb } from './wrk.js';

const IDLE_SECONDS = 30;
const DETAILS = { name: 'Ann Lee', address: { country: 'DE', street: 'Weg 1', postalCode: '10115', city: 'Berlin' } };

async function millisecondsOf(work) {
  const from = performance.now();
  await work();
  return performance.now() - from;
}

export async function parcels() {
  const flashgate = await start();
  const { sale } = await openSale(flashgate, { shipTo: ['DE'], challenge: 'never' });
  await inParallel(100_000, 256, async (index) => {
    const headers = { 'x-forwarded-for': `10.${index >> 16}.${(index >> 8) & 255}.${index & 255}` };
    const order = await sale.win(`buyer-${index}`, { sku: 'item-0', headers });
    await flashgate.admin('PUT', `/orders/${order.id}/details`, DETAILS);
    await flashgate.pay(order);
  });
  await flashgate.nodes[0].restart();
  const { pid } = flashgate.nodes[0].process;
  const before = memoryMb(pid, 'VmHWM');
  let file;
  const ms = await millisecondsOf(async () => (file = await flashgate.admin('GET', `/sales/${sale.id}/parcels.csv`)));
  console.log(
    `\n### The parcels file\n\n${file.text.trim().split('\n').length - 1} rows: ${(ms / 1000).toFixed(1)} s, ${(memoryMb(pid, 'VmHWM') - before).toFixed(0)} MB more.`,
  );
  await flashgate.stop();
}

async function atRest(flashgate) {
  const [node] = flashgate.nodes;
  await node.restart();
  const { pid } = node.process;
  const toStart = cpuSeconds([pid]);
  await setTimeout(10_000);
  const before = cpuSeconds([pid]);
  await setTimeout(IDLE_SECONDS * 1000);
  const percent = ((cpuSeconds([pid]) - before) * 100) / IDLE_SECONDS;
  const listMs = await millisecondsOf(() => inParallel(300, 1, () => flashgate.admin('GET', '/sales')));
  return `${toStart.toFixed(2)} | ${percent.toFixed(2)} | ${(listMs / 300).toFixed(1)} | ${memoryMb(pid).toFixed(0)}`;
}

/** A year of a series has left its archived sales behind. */
export async function idle() {
  const flashgate = await start();
  const sale = { name: 'Daily', currency: 'CNY', items: [item()] };
  const series = { sale, times: ['10:00', '14:00', '20:00'], timeZone: 'Asia/Shanghai', minutes: 60 };
  const rows = [`| Empty | ${await atRest(flashgate)} |`];
  await flashgate.admin('PUT', '/series/daily', series);
  rows.push(`| A new series | ${await atRest(flashgate)} |`);
  for (let index = 0; index < 1095; index++) {
    const [opensAt, closesAt] = [0, 1].map((hour) => new Date(Date.now() - (48 + 8 * index - hour) * 3_600_000));
    const id = `daily-${opensAt.toISOString().slice(0, 16).replace(/[-:]/g, '').replace('T', '-')}`;
    await flashgate.admin('PUT', `/sales/${id}`, { ...sale, opensAt, closesAt, listed: true, archived: true });
  }
  rows.push(`| After a year of it | ${await atRest(flashgate)} |`);
  console.log(
    `\n### At rest\n\n| | CPU to start, s | Idle, % of a core | The list of sales, ms | Memory, MB |\n|---|--:|--:|--:|--:|\n${rows.join('\n')}`,
  );
  await flashgate.stop();
}
