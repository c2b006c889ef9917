import type { Histogram } from 'node:perf_hooks';
import type { RehearsalContext } from './buyer.ts';
import type { Second } from './observations.ts';
import type { Plan } from './plan.ts';
import { botsOf } from './plan.ts';
import type { PromiseCheck } from './verdicts.ts';

type Spread = Record<'count' | 'p50' | 'p99' | 'max', number>;

const spreadOf = (times: Histogram): Spread => ({
  count: times.count,
  p50: times.percentile(50),
  p99: times.percentile(99),
  max: times.max,
});

export interface Report {
  sale: string;
  plan: Plan;
  passed: boolean;
  verdicts: PromiseCheck[];
  orders: { total: number; peakPerSecond: number };
  refusals: { total: number; peakPerSecond: number; byCode: Record<string, number> };
  /** Requests that got no answer or a server's error, and buyers who gave up, by their last refusal. */
  errors: { requests: number; buyers: Record<string, number> };
  /** These count from the opening. One that never came is null. */
  secondsUntil: Record<'mostTaken' | 'allTaken' | 'allKnowTheirPlace' | 'allLosersKnow', number | null>;
  /** Each step's latency, and that of `all`, is measured from when its requests were sent. */
  latencyMs: Record<string, Spread>;
  /** The generator woke its buyers this late. That is not the server's doing, and is no part of the latencies. */
  lagMs: Spread;
  perBuyer: { requests: number; bytesSent: number; bytesReceived: number };
  connections: number;
  bots: { shareOfBuyers: number; shareOfWins: number };
  seconds: Second[];
}

export function reportOf({
  sale,
  plan,
  observed,
  timers,
  transport,
}: RehearsalContext): Omit<Report, 'passed' | 'verdicts'> {
  const seconds = structuredClone(observed.seconds);
  const flowOf = (field: keyof Second) => ({
    total: seconds.reduce((sum, second) => sum + second[field], 0),
    peakPerSecond: Math.max(0, ...seconds.map((second) => second[field])),
  });
  const wins = [...observed.wins.values()];
  const { moments } = observed;
  const { bytes, peak } = transport.connections;
  const latency = [['all', observed.latencyOfAll] as const, ...observed.latency].map(([step, times]) => [
    step,
    spreadOf(times),
  ]);
  return {
    sale,
    plan,
    orders: flowOf('orders'),
    refusals: { ...flowOf('refusals'), byCode: { ...observed.refusals } },
    errors: { requests: observed.errors, buyers: { ...observed.givenUp } },
    secondsUntil: {
      mostTaken: moments.mostTaken ?? null,
      allTaken: moments.allTaken ?? null,
      allKnowTheirPlace: moments.lastPlaceKnown ?? null,
      allLosersKnow: observed.losersNotTold > 0 ? null : (moments.lastLoserTold ?? null),
    },
    latencyMs: Object.fromEntries(latency),
    lagMs: spreadOf(timers.lagMs),
    perBuyer: {
      requests: Number((flowOf('requests').total / plan.buyers).toFixed(1)),
      bytesSent: Math.round(bytes.sent / plan.buyers),
      bytesReceived: Math.round(bytes.received / plan.buyers),
    },
    connections: peak,
    bots: {
      shareOfBuyers: botsOf(plan) / plan.buyers,
      shareOfWins: wins.filter(({ kind }) => kind === 'bot').length / (wins.length || 1),
    },
    seconds,
  };
}

const percent = (share: number) => `${(share * 100).toFixed(1)}%`;

const listOf = (counts: Record<string, number>) =>
  Object.entries(counts)
    .map(([code, count]) => `${code} ${count}`)
    .join(', ') || 'none';
const spreadText = ({ p50, p99, max }: Spread) => `p50 ${p50} ms, p99 ${p99} ms, longest ${max} ms`;
const after = (seconds: number | null) => (seconds === null ? 'not reached' : `${seconds} s after the opening`);

export function figuresOf(report: Report): [name: string, figure: string][] {
  const { orders, refusals, errors, secondsUntil, latencyMs, perBuyer, bots } = report;
  return [
    ['Eight tenths taken', after(secondsUntil.mostTaken)],
    ['All units taken', after(secondsUntil.allTaken)],
    ...(report.plan.entry === 'room'
      ? [['All know their place', after(secondsUntil.allKnowTheirPlace)] as [string, string]]
      : []),
    ['All losers know', after(secondsUntil.allLosersKnow)],
    ['Errors', `${errors.requests} requests; buyers who gave up: ${listOf(errors.buyers)}`],
    ['Orders stored', `${orders.total}, at most ${orders.peakPerSecond} a second`],
    ['Refusals', `${refusals.total}, at most ${refusals.peakPerSecond} a second (${listOf(refusals.byCode)})`],
    ['Bots', `${percent(bots.shareOfBuyers)} of the buyers, ${percent(bots.shareOfWins)} of the wins`],
    [
      'For each buyer',
      `${perBuyer.requests} requests, ${perBuyer.bytesSent} bytes sent, ${perBuyer.bytesReceived} received`,
    ],
    ...Object.entries(latencyMs).map(([step, spread]): [string, string] => [
      `Latency, ${step}`,
      `${spreadText(spread)} (${spread.count} requests)`,
    ]),
    ["The generator's lag", `${spreadText(report.lagMs)}, on at most ${report.connections} connections`],
  ];
}

export const conclusionOf = ({ passed }: Report) => (passed ? 'Every promise was kept.' : 'A promise was BROKEN.');

export function reportText(report: Report): string {
  return [
    ...figuresOf(report).map(([name, figure]) => name.padEnd(22) + figure),
    '',
    ...report.verdicts.map(
      ({ promise, kept, evidence }) => `${kept ? 'kept  ' : 'BROKEN'}  ${promise.padEnd(21)}${evidence}`,
    ),
    '',
    conclusionOf(report),
  ].join('\n');
}
