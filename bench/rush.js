import { item } from '../test/support/driver.js';
import { startFloor } from './contest.js';
import { load, warm } from './wrk.js';

/** Events go to a real receiver. Only wrk's addresses are believed. */
export const BENCH_ENV = {
  FLASHGATE_TRUSTED_PROXIES: '127.0.0.1',
  FLASHGATE_WEBHOOK_URL: (await startFloor()).url,
  FLASHGATE_WEBHOOK_SECRET: `whsec_${btoa('a webhook secret for the benchmark')}`,
};

/** A sale with the default guards, and the wrk target that buys in it. */
export async function openSale(flashgate, { items = 1, stock = 10_000_000, ...fields } = {}) {
  const catalogue = Array.from({ length: items }, (_, index) => item({ sku: `item-${index}`, stock }));
  const sale = await flashgate.createSale({ challenge: 'suspicious', holdSeconds: 3000, items: catalogue, ...fields });
  const pids = flashgate.pids ?? flashgate.nodes.map((node) => node.process.pid);
  return { sale, target: { url: flashgate.urls[0], path: `${sale.path}/items/item-%d/orders`, items, pids } };
}

export const unitsHeld = async (sale) => (await sale.counts(120_000)).reduce((sum, { held }) => sum + held, 0);

/** Orders found in the database by a balanced audit, over the time to take and to store them. */
export async function ordersStored(flashgate, { sale, target }, options = {}) {
  const before = await unitsHeld(sale);
  const result = await load({ ...target, ...options });
  const drainSeconds = (await flashgate.drain?.()) ?? 0;
  if (result.refused > 0 && !options.mayRefuse) throw new Error(`${result.refused} purchases were refused.`);
  return { ...result, perSecond: ((await unitsHeld(sale)) - before) / (result.seconds + drainSeconds) };
}

export function warmUp(flashgate, options) {
  return warm(async (pace) =>
    ordersStored(flashgate, await openSale(flashgate, options), {
      ...pace,
      seconds: flashgate.warmUpSeconds ?? pace.seconds,
      mayRefuse: true,
    }),
  );
}

export async function sellOut(flashgate) {
  const rush = await openSale(flashgate, { stock: 100 });
  await warm((pace) => load({ ...rush.target, ...pace }));
  return rush;
}

export async function soldOutAnswers(flashgate, onceWarm) {
  const { sale, target } = await sellOut(flashgate);
  await onceWarm?.();
  const result = await load({ ...target, firstBuyer: 200_000 });
  if ((await unitsHeld(sale)) !== 100 || result.refused !== result.requests)
    throw new Error('The sale did not sell exactly its stock.');
  return result;
}

/** An entrant that gets a deployment of its own for each run. */
export const onFresh = (start, measure) => async () => {
  const flashgate = await start();
  return measure(flashgate).finally(flashgate.stop);
};

export const storing = (options) => async (flashgate) => {
  await warmUp(flashgate, options);
  return ordersStored(flashgate, await openSale(flashgate, options));
};
