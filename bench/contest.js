import { accepts, freePort, launch } from '../test/support/processes.js';
import { benchFile, load, warm } from './wrk.js';

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 3);

const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

export async function startFloor(file) {
  const port = await freePort();
  const server = launch(process.execPath, [benchFile('floor-server.js'), String(port), ...(file ? [file] : [])]);
  await server.ready(() => accepts(port));
  return { ...server, url: `http://127.0.0.1:${port}` };
}

export async function floor({ file, method = 'POST', headers } = {}) {
  const server = await startFloor(file);
  const target = {
    url: server.url,
    method,
    headers,
    path: '/v1/sales/sale-00000000/items/item-0/orders',
    pids: [server.pid],
  };
  return warmed(target).finally(server.stop);
}

export async function warmed(target) {
  await warm((pace) => load({ ...target, ...pace }));
  return load(target);
}

/**
 * Runs the entrants in turns, and prints their medians and every round's notes.
 * Shares are of the first entrant in the same round.
 */
export async function contest(title, entrants) {
  const names = Object.keys(entrants).filter((name, index) => index === 0 || name.match(process.env.BENCH_ONLY ?? ''));
  const rounds = [];
  while (rounds.length < ROUNDS) {
    const round = [];
    for (const name of names) round.push(await entrants[name]());
    rounds.push(round.map((result) => ({ ...result, share: result.perSecond / round[0].perSecond })));
  }
  console.log(
    `\n### ${title}\n\n| | Per second | Share | p99, ms | CPU per request, µs | Memory, MB | Notes |\n|---|--:|--:|--:|--:|--:|---|`,
  );
  for (const [index, name] of names.entries()) {
    const figure = (field, digits = 0) =>
      median(rounds.map((round) => round[index][field])).toLocaleString('en', {
        minimumFractionDigits: digits,
        maximumFractionDigits: digits,
      });
    const figures = [
      figure('perSecond'),
      figure('share', 2),
      figure('p99Ms'),
      figure('cpuMicroseconds'),
      figure('memoryMb'),
    ];
    const notes = rounds.flatMap((round) => round[index].notes ?? []);
    console.log(`| ${name} | ${figures.join(' | ')} | ${notes.join(' · ')} |`);
  }
}
