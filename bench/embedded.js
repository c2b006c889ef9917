import { startEmbedded } from '../test/support/deployment.js';
import { http, KEYS } from '../test/support/flashgate.js';
import { contest, floor } from './contest.js';
import { filesDuringASale, searchDuringASale } from './files.js';
import { BENCH_ENV, onFresh, openSale, ordersStored, soldOutAnswers, storing, unitsHeld } from './rush.js';
import { load, memoryMb } from './wrk.js';

const MILLION = 1_000_000;
export const start = () => startEmbedded(BENCH_ENV, { guards: 'default' });

export function embedded() {
  return contest('Embedded', {
    Floor: floor,
    'Orders stored, one item': onFresh(start, storing()),
    'Orders stored, 200 items': onFresh(start, storing({ items: 200 })),
    'Sold-out answers': onFresh(start, soldOutAnswers),
  });
}

/** Sends at least `count` purchases, each from a new buyer, and gives the next unused buyer. */
export async function sendAtLeast(count, target) {
  let sent = 0;
  for (let answered = 0; answered < count; ) {
    const { requests } = await load({ ...target, firstBuyer: sent, seconds: 3 });
    [answered, sent] = [answered + requests, sent + requests + 256];
  }
  return sent;
}

export async function million() {
  const full = await start();
  const rush = await openSale(full);
  let firstBuyer = await sendAtLeast(MILLION, rush.target);
  const notes = `${(await unitsHeld(rush.sale)).toLocaleString('en')} orders before the first run`;
  await contest('Embedded, with a million orders in the sale', {
    Floor: floor,
    'Orders stored, empty database': onFresh(start, storing()),
    'Orders stored, after a million': async () => {
      const result = await ordersStored(full, rush, { firstBuyer });
      firstBuyer += result.requests + 256;
      return { ...result, notes };
    },
  });
  console.log();
  await searchDuringASale(full);
  await filesDuringASale(full, rush.sale);
  await full.stop();

  await onFresh(start, async (flashgate) => {
    const { target } = await openSale(flashgate, { stock: 100 });
    const sent = await sendAtLeast(MILLION, target);
    console.log(
      `\nPeak memory after ${sent.toLocaleString('en')} refused buyers: ${memoryMb(target.pids[0], 'VmHWM').toFixed(0)} MB.`,
    );
  })();
}

export async function requestsAtNode(flashgate) {
  const { text } = await http('GET', `${flashgate.urls[0]}/metrics`, { bearer: KEYS.FLASHGATE_ADMIN_KEY });
  return [...text.matchAll(/^flashgate_requests_total.* (\d+)$/gm)].reduce((sum, [, count]) => sum + Number(count), 0);
}
