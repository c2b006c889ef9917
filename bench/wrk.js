import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { tokenOf } from '../test/support/flashgate.js';
import { mustRun, tempFolder } from '../test/support/processes.js';

export const SECONDS = Number(process.env.BENCH_SECONDS ?? 5);
const WARM_UP_SECONDS = 3;
const BUYERS = 1_600_000;
const TICKS_PER_SECOND = 100;
let tokensFile;

export const benchFile = (name) => fileURLToPath(new URL(name, import.meta.url));

function tokens() {
  if (tokensFile) return tokensFile;
  tokensFile = join(tempFolder('bench'), 'tokens');
  for (let start = 0; start < BUYERS; start += 100_000) {
    const lines = Array.from({ length: 100_000 }, (_, index) =>
      tokenOf(`buyer-${String(start + index).padStart(8, '0')}`),
    );
    appendFileSync(tokensFile, `${lines.join('\n')}\n`);
  }
  return tokensFile;
}

export function cpuSeconds(pids) {
  const ticks = pids.map((pid) => readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' '));
  return ticks.reduce((sum, fields) => sum + Number(fields[11]) + Number(fields[12]), 0) / TICKS_PER_SECOND;
}

export function memoryMb(pid, field = 'VmRSS') {
  return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
}

function requestFormat(method, path, json, headers) {
  const own = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
  const body =
    method === 'POST' ? `Content-Type: application/json\r\nContent-Length: ${json.length}\r\n\r\n${json}` : '\r\n';
  const buyer = 'Authorization: Bearer %s\r\nIdempotency-Key: key-%d\r\nX-Forwarded-For: 10.%d.%d.%d';
  return `${method} ${path} HTTP/1.1\r\nHost: bench\r\nAccept-Encoding: gzip\r\n${own.join('')}${buyer}\r\n${body}`;
}

function generate(crowd, { url, connections, seconds, pauseMs, once }) {
  if (pauseMs) {
    const settings = JSON.stringify({ port: new URL(url).port, connections, seconds, pauseMs, once });
    return mustRun(process.execPath, [benchFile('paced-crowd.js'), settings, ...crowd]);
  }
  const options = ['-t1', `-c${connections}`, `-d${seconds}s`, '--timeout=20s', '-s', benchFile('crowd.lua')];
  return mustRun('wrk', [...options, url, '--', ...crowd], { install: 'apt-get install wrk' });
}

/**
 * One run against a loopback server. A `%d` in the path is the item.
 * `pids` are the processes whose CPU time counts; the first one's memory is read.
 */
export async function load({
  path,
  method = 'POST',
  json = { quantity: 1 },
  headers = {},
  items = 0,
  firstBuyer = 0,
  pids,
  ...pace
}) {
  const crowd = [
    tokens(),
    String(firstBuyer),
    requestFormat(method, path, JSON.stringify(json), headers),
    String(items),
  ];
  const cpuBefore = cpuSeconds(pids);
  const output = await generate(crowd, { seconds: SECONDS, connections: 256, ...pace });
  const result = JSON.parse(output.trim().split('\n').at(-1));
  if (result.failed > 0) throw new Error(`${result.failed} requests got no answer.`);
  return {
    ...result,
    perSecond: result.requests / result.seconds,
    cpuMicroseconds: ((cpuSeconds(pids) - cpuBefore) * 1e6) / result.requests,
    memoryMb: memoryMb(pids[0]),
  };
}

/** Twice, because what comes between two runs (closed sockets, an audit, a new sale) undoes V8's first compilation. */
export async function warm(run) {
  for (const firstBuyer of [1_200_000, 1_400_000]) await run({ seconds: WARM_UP_SECONDS, firstBuyer });
}
