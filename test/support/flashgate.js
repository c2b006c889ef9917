import { createHmac } from 'node:crypto';
import { Agent, request } from 'node:http';
import { fileURLToPath } from 'node:url';
import { freePort, launch, run } from './processes.js';

export const CLI = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
export const KEYS = {
  FLASHGATE_ADMIN_KEY: 'admin-key-for-tests-0123456789abcdef',
  FLASHGATE_SHOP_KEY: 'shop-key-for-tests-0123456789abcdef',
  FLASHGATE_BUYER_SECRET: 'buyer-secret-for-tests-0123456789abcdef',
  FLASHGATE_SECRET: 'own-secret-for-tests-0123456789abcdef',
};

const agent = new Agent({ keepAlive: true, maxSockets: 400 });
const encode = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');

/** Signed here by hand, as a shop in any language would. */
export function jwt(claims, secret = KEYS.FLASHGATE_BUYER_SECRET) {
  const signed = `${encode({ alg: 'HS256', typ: 'JWT' })}.${encode(claims)}`;
  return `${signed}.${createHmac('sha256', secret).update(signed).digest('base64url')}`;
}

export const tokenOf = (buyer) => jwt({ sub: buyer, exp: Math.floor(Date.now() / 1000) + 7200 });

/** Gives `{ status, headers, text, body }`; `body` is the parsed JSON, if it is JSON. */
export function http(method, url, { bearer, json, body, headers } = {}) {
  const payload = json === undefined ? body : JSON.stringify(json);
  const allHeaders = {
    ...(bearer && { authorization: `Bearer ${bearer}` }),
    ...(json !== undefined && { 'content-type': 'application/json' }),
    ...headers,
  };
  return new Promise((resolve, reject) => {
    const outgoing = request(url, { method, agent, headers: allHeaders }, (response) => {
      const chunks = [];
      response.on('data', (chunk) => chunks.push(chunk)).on('error', reject);
      response.on('end', () => {
        const bytes = Buffer.concat(chunks);
        const text = bytes.toString();
        const isJson = text && /json/.test(response.headers['content-type']);
        resolve({
          status: response.statusCode,
          headers: response.headers,
          bytes,
          text,
          body: isJson ? JSON.parse(text) : {},
        });
      });
    });
    outgoing.on('error', reject).end(payload);
  });
}

export const cli = (args, env) => run(process.execPath, [CLI, ...args], { env: { PATH: process.env.PATH, ...env } });

/** One real `flashgate serve` process, which keeps its port over restarts. */
export async function startNode(env, { command = [process.execPath, process.env.BENCH_CLI ?? CLI, 'serve'] } = {}) {
  const port = env.FLASHGATE_PORT ?? (await freePort());
  const node = {
    port,
    url: `http://127.0.0.1:${port}`,
    env: { PATH: process.env.PATH, ...KEYS, ...env, FLASHGATE_PORT: port },
  };
  node.start = async () => {
    node.process = launch(command[0], command.slice(1), { env: node.env });
    await node.process.ready(async () => (await http('GET', `${node.url}/readyz`)).status === 200, 60_000);
    return node;
  };
  node.stop = (signal) => node.process.stop(signal);
  node.restart = () => node.stop().then(node.start);
  return node.start();
}

/** Runs `task(0)` … `task(count - 1)`, `width` at a time. */
export async function inParallel(count, width, task) {
  const results = [];
  let next = 0;
  const lane = async () => {
    for (let index = next++; index < count; index = next++) results[index] = await task(index);
  };
  await Promise.all(Array.from({ length: Math.min(width, count) }, lane));
  return results;
}

export function countBy(values) {
  const counts = {};
  for (const value of values) counts[value] = (counts[value] ?? 0) + 1;
  return counts;
}

/** Mulberry32: the same numbers for the same seed. */
export function seededRandom(seed) {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}
