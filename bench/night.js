import { rehearse } from '../dist/rehearsal/rehearse.js';
import { reportText } from '../dist/rehearsal/report.js';
import { KEYS } from '../test/support/flashgate.js';
import { startNginx } from '../test/support/nginx.js';
import { requestsAtNode, start } from './embedded.js';
import { cpuSeconds, memoryMb } from './wrk.js';

/** A rehearsal of 500 units in a room, on one embedded process behind the shipped nginx. */
async function playNight(buyers, rushSeconds) {
  const flashgate = await start();
  const nginx = await startNginx(flashgate.apis, {
    edit: (text) => text.replace('worker_connections 8000', 'worker_connections 19000'),
  });
  const pids = { Flashgate: flashgate.nodes[0].process.pid, nginx: nginx.process.pid, 'the generator': process.pid };
  const readCpu = () => Object.values(pids).map((pid) => cpuSeconds([pid]));
  let [before, after, peakMb] = [];

  const report = await rehearse(
    { url: nginx.url, key: KEYS.FLASHGATE_ADMIN_KEY, trustsAddresses: true },
    { buyers, stock: 500, entry: 'room', rushSeconds, maxSeconds: 1500, botPercent: 1, seed: 1 },
    {
      say: (line) => process.env.BENCH_PROGRESS && console.error(line),
      onStart: () => (before = readCpu()),
      onEnd: () => ([after, peakMb] = [readCpu(), memoryMb(pids.Flashgate, 'VmHWM')]),
    },
  );

  // Only the winners among the people ask for a pass, so the rest of those requests are the bots'.
  const { refusals, bots } = report;
  const ofBots = (refusals.byCode.not_open ?? 0) + (refusals.byCode.not_your_turn ?? 0) + buyers * bots.shareOfBuyers;
  const perPerson = ((await requestsAtNode(flashgate)) - ofBots) / (buyers * (1 - bots.shareOfBuyers));
  const cpu = Object.keys(pids).map(
    (name, index) => `${name} ${(((after[index] - before[index]) * 1e6) / buyers).toFixed(0)} µs`,
  );
  console.log(`\n### The night: ${buyers.toLocaleString('en')} buyers over ${rushSeconds} s\n`);
  console.log(
    `CPU for each buyer    ${cpu.join(', ')}\nFlashgate's peak      ${peakMb.toFixed(0)} MB\nRequests at Node      ${perPerson.toFixed(2)} for each person\n${reportText(report)}`,
  );
  await Promise.all([nginx.stop(), flashgate.stop()]);
}

export const night = () => playNight(100_000, 60);
export const longNight = () => playNight(1_000_000, 600);
