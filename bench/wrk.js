import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { tokenOf } from '../test/support/flashgate.js';
import { mustRun, tempFolder } from '../test/support/processes.js';

export const SECONDS = Number(process.env.BENCH_SECONDS ?? 5);
export const WARM_UP_SECONDS = 5;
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

/** One wrk run against a loopback server. `pids` are the processes whose CPU time counts; the first one's memory is read. */
export async function load({
  url,
  path,
  method = 'POST',
  items = 0,
  pids,
  seconds = SECONDS,
  connections = 256,
  firstBuyer = 0,
  pauseMs = 0,
  mostRequests = Number.MAX_SAFE_INTEGER,
}) {
  const script = [
    '-s',
    benchFile('crowd.lua'),
    url,
    '--',
    tokens(),
    String(firstBuyer),
    method,
    path,
    String(items),
    String(pauseMs),
    String(mostRequests),
  ];
  const cpuBefore = cpuSeconds(pids);
  const output = await mustRun('wrk', ['-t1', `-c${connections}`, `-d${seconds}s`, '--timeout=20s', ...script], {
    install: 'apt-get install wrk',
  });
  const result = JSON.parse(output.trim().split('\n').at(-1));
  if (result.failed > 0) throw new Error(`${result.failed} requests got no answer.`);
  return {
    ...result,
    perSecond: result.requests / result.seconds,
    cpuMicroseconds: ((cpuSeconds(pids) - cpuBefore) * 1e6) / result.requests,
    memoryMb: memoryMb(pids[0]),
  };
}
