import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { firstLoadBytes } from '../test/support/first-load.js';
import { tempFolder } from '../test/support/processes.js';
import { contest, floor, warmed } from './contest.js';
import { start } from './embedded.js';
import { openSale } from './rush.js';
import { load, memoryMb } from './wrk.js';

export async function reads() {
  const flashgate = await start();
  const { sale, target } = await openSale(flashgate, { items: 8 });
  const get = { ...target, method: 'GET', items: 0 };
  for (const [name, path] of [
    ['The page', `/s/${sale.id}`],
    ['The status', `${sale.path}/status`],
  ]) {
    const file = join(tempFolder('bench'), 'answer');
    writeFileSync(file, (await flashgate.call('GET', path, { headers: { 'accept-encoding': 'gzip' } })).bytes);
    await contest(name, {
      'Floor, the same bytes': () => floor({ file, method: 'GET' }),
      Flashgate: () => warmed({ ...get, path }),
    });
  }
  console.log(
    `\nThe buyer's first load is ${(await firstLoadBytes(flashgate, sale)).toLocaleString('en')} bytes with gzip, pictures aside.`,
  );
  const scan = (firstBuyer) => load({ ...get, path: '/v1/sales/unknown-%d', items: 1e9, firstBuyer });
  await scan(0);
  const before = memoryMb(target.pids[0]);
  const { requests, memoryMb: after } = await scan(500_000);
  console.log(`\n${requests} reads of unknown ids: ${before.toFixed(0)} MB before, ${after.toFixed(0)} MB after.`);
  await flashgate.stop();
}
