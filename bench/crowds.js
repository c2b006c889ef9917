import { start } from './embedded.js';
import { onFresh, openSale, unitsHeld } from './rush.js';
import { load, memoryMb } from './wrk.js';

const CONNECTIONS = 10_000;
/** The process takes about six minutes to reach its size; the rest shows that it stays there. */
const SOAK_MINUTES = 20;

/** One purchase on each connection, all within a second, on a process that has served nothing yet. */
export const burst = onFresh(start, async (flashgate) => {
  const { sale, target } = await openSale(flashgate, { stock: 100 });
  const crowd = { connections: CONNECTIONS, once: true, pauseMs: 500, seconds: 10 };
  const { requests, p99Ms } = await load({ ...target, ...crowd });
  const peak = memoryMb(target.pids[0], 'VmHWM').toFixed(0);
  console.log(
    `\nBurst: ${CONNECTIONS} new connections, ${requests} answered, p99 ${p99Ms.toFixed(0)} ms, ${await unitsHeld(sale)} of 100 units held, peak ${peak} MB.`,
  );
});

/** Sale after sale sells out, lapses and sells again. */
export const soak = onFresh(start, async (flashgate) => {
  const [memory, totals] = [[], { requests: 0, orders: 0 }];
  while (memory.length < SOAK_MINUTES) {
    const { sale, target } = await openSale(flashgate, { stock: 10_000, holdSeconds: 20 });
    const result = await load({ ...target, seconds: 60 });
    await sale.counts(120_000);
    totals.requests += result.requests;
    totals.orders += result.requests - result.refused;
    memory.push(result.memoryMb.toFixed(0));
  }
  console.log(
    `\nSoak: ${totals.requests} requests, ${totals.orders} orders. MB after each minute: ${memory.join(', ')}.`,
  );
});
