import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cli, KEYS } from '../test/support/flashgate.js';
import { mustRun, tempFolder } from '../test/support/processes.js';
import { openSale } from './rush.js';
import { load, memoryMb } from './wrk.js';

/** Searches all orders for a text that none has, again and again, while another sale is being rushed. */
export async function searchDuringASale(flashgate) {
  const rushes = [await openSale(flashgate), await openSale(flashgate)];
  const alone = await load(rushes[0].target);
  let [beside, slowestMs] = [undefined, 0];
  void load(rushes[1].target).then((result) => (beside = result));
  while (!beside) {
    const from = performance.now();
    const { status, text } = await flashgate.admin('GET', '/orders?q=nobody');
    if (status !== 200) throw new Error(text);
    slowestMs = Math.max(slowestMs, performance.now() - from);
  }
  const share = (beside.perSecond / alone.perSecond).toFixed(2);
  console.log(
    `A search of all orders: ${(slowestMs / 1000).toFixed(1)} s at worst. Purchases keep ${share} of their rate.`,
  );
}

/** Imports a million-row list and exports `fullSale`, each while another sale is being rushed. */
export async function filesDuringASale(flashgate, fullSale) {
  const [list, orders] = ['list.csv', 'orders.csv'].map((name) => join(tempFolder('bench'), name));
  writeFileSync(list, `buyer\n${Array.from({ length: 1_000_000 }, (_, index) => `blocked-${index}`).join('\n')}`);
  for (const args of [
    ['export', fullSale.id, orders],
    ['import', 'block-list', list],
  ]) {
    const { target } = await openSale(flashgate);
    const [before, from] = [memoryMb(target.pids[0]), performance.now()];
    let [result, peak, p99Ms] = [undefined, before, 0];
    const sampling = setInterval(() => (peak = Math.max(peak, memoryMb(target.pids[0]))), 100);
    void cli([...args, '--url', target.url], KEYS).then(
      (ended) => (result = { ...ended, seconds: (performance.now() - from) / 1000 }),
    );
    for (let firstBuyer = 0; !result; ) {
      const slice = await load({ ...target, firstBuyer });
      [firstBuyer, p99Ms] = [firstBuyer + slice.requests + 256, Math.max(p99Ms, slice.p99Ms)];
    }
    clearInterval(sampling);
    if (result.code !== 0) throw new Error(result.output);
    const rows = Number.parseInt(await mustRun('grep', ['-c', '', args.at(-1)]), 10) - 1;
    console.log(
      `${args[0]} of ${rows} rows: ${result.seconds.toFixed(0)} s, ${(peak - before).toFixed(0)} MB more, worst p99 of purchases ${p99Ms.toFixed(0)} ms.`,
    );
  }
}
