import { once } from 'node:events';
import { get } from 'node:http';
import { setTimeout } from 'node:timers/promises';
import { startRedis } from '../test/support/redis.js';
import { startSql } from '../test/support/sql.js';
import { makeCertificates, serverFlags } from '../test/support/tls.js';
import { clusterOver } from './cluster.js';
import { contest } from './contest.js';
import { start as startEmbedded } from './embedded.js';
import { onFresh, openSale, ordersStored, sellOut, soldOutAnswers, storing, warmUp } from './rush.js';
import { load } from './wrk.js';

const SECONDS = 15;
const PROBES = SECONDS - 3;

/** Runs the probe once a second. */
async function slowestMs(probe) {
  const times = [];
  while (times.length < PROBES) {
    await setTimeout(Math.max(0, 1000 - (times.at(-1) ?? 0)));
    const from = performance.now();
    await probe();
    times.push(performance.now() - from);
  }
  return Math.max(...times).toFixed(0);
}

/** Each connection wants to buy at a pace that adds up to three times the best rate. */
async function overloaded(flashgate, { connections, bestPerSecond, stock, prepare, measure }) {
  await prepare(flashgate);
  const rush = await openSale(flashgate, { stock });
  const orders = [];
  while (orders.length < PROBES) orders.push(await rush.sale.win(`payer-${orders.length}`, { sku: 'item-0' }));
  const pauseMs = Math.round((connections / (3 * bestPerSecond)) * 1000);
  const [result, paymentMs, newcomerMs] = await Promise.all([
    measure(flashgate, rush, { connections, pauseMs, seconds: SECONDS, mayRefuse: true }),
    slowestMs(async () => {
      if ((await flashgate.pay(orders.pop())).body.state !== 'paid') throw new Error('A payment failed.');
    }),
    slowestMs(async () => {
      const [response] = await once(get(`${flashgate.urls[0]}/healthz`, { agent: false }), 'response');
      if (response.resume().statusCode !== 200) throw new Error('A health check failed.');
    }),
  ]);
  const shed = ((100 * result.refused) / result.requests).toFixed(0);
  return { ...result, notes: `${shed}% refused; slowest payment ${paymentMs} ms, new connection ${newcomerMs} ms` };
}

const ORDERS = { prepare: warmUp, measure: ordersStored };
// Not warmed with orders: their webhooks would be sent during the run, which the calm run is spared.
const SOLD_OUT = { prepare: sellOut, stock: PROBES, measure: (_, { target }, pace) => load({ ...target, ...pace }) };

async function compare(title, start) {
  let best;
  const calm = (measure) => async () => (best = await onFresh(start, measure)());
  const over = (crowd) =>
    onFresh(start, (flashgate) => overloaded(flashgate, { ...crowd, bestPerSecond: best.perSecond }));
  await contest(title, {
    'Orders stored, 256 connections': calm(storing()),
    'Three times the demand, 3,000 connections': over({ ...ORDERS, connections: 3000 }),
    'Three times the demand, 10,000 connections': over({ ...ORDERS, connections: 10_000 }),
  });
  await contest(`${title}, sold out`, {
    'Answers, 256 connections': calm(soldOutAnswers),
    'Three times the demand, 10,000 connections': over({ ...SOLD_OUT, connections: 10_000 }),
  });
}

export async function overload() {
  await compare('Overload, embedded', startEmbedded);
  const tls = await makeCertificates();
  const [sql, redis] = await Promise.all([startSql('mariadb', serverFlags(tls)), startRedis([], { tls })]);
  const overTls = { ...sql, newDatabase: async () => `${await sql.newDatabase()}?ssl-mode=REQUIRED` };
  await compare('Overload, cluster, both stores over TLS', clusterOver({ sql: overTls, redis }));
  await Promise.all([sql.stop(), redis.stop()]);
}
