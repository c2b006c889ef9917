import { setTimeout } from 'node:timers/promises';
import { contest } from './contest.js';
import { start } from './embedded.js';
import { onFresh, openSale, ordersStored, storing, unitsHeld, warmUp } from './rush.js';
import { load, memoryMb } from './wrk.js';

const CONNECTIONS = 10_000;
const OVERLOAD_SECONDS = 15;
/** The process takes about six minutes to reach its size; the rest shows that it stays there. */
const SOAK_MINUTES = 20;

/** Each connection wants to buy at a pace that adds up to three times the best rate. */
export async function overload() {
  let best;
  const overloaded = (connections) => async (flashgate) => {
    await warmUp(flashgate);
    const rush = await openSale(flashgate);
    const orders = [];
    while (orders.length < OVERLOAD_SECONDS - 3)
      orders.push(await rush.sale.win(`payer-${orders.length}`, { sku: 'item-0' }));
    const pauseMs = Math.round((connections / (3 * best.perSecond)) * 1000);
    const running = ordersStored(flashgate, rush, {
      connections,
      pauseMs,
      seconds: OVERLOAD_SECONDS,
      mayRefuse: true,
    });
    const times = [];
    for (const order of orders) {
      await setTimeout(Math.max(0, 1000 - (times.at(-1) ?? 0)));
      const from = performance.now();
      if ((await flashgate.pay(order)).body.state !== 'paid') throw new Error('A payment failed.');
      times.push(performance.now() - from);
    }
    const result = await running;
    const shed = ((100 * result.refused) / result.requests).toFixed(0);
    return {
      ...result,
      notes: `${shed}% shed; the slowest of ${times.length} payments took ${Math.max(...times).toFixed(0)} ms`,
    };
  };
  await contest('Overload', {
    'Orders stored, 256 connections': async () => (best = await onFresh(start, storing())()),
    'Three times the demand, 3,000 connections': onFresh(start, overloaded(3000)),
    'Three times the demand, 10,000 connections': onFresh(start, overloaded(CONNECTIONS)),
  });
}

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
