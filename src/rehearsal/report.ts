import type { Observations, Second } from './observations.ts';
import { type Plan, roleOf } from './plan.ts';
import type { PromiseCheck } from './verdicts.ts';

export interface Report {
  sale: string;
  plan: Plan;
  passed: boolean;
  verdicts: PromiseCheck[];
  orders: { total: number; peakPerSecond: number };
  refusals: { total: number; peakPerSecond: number; byCode: Record<string, number> };
  /** Each step's latency is measured from when its requests were due. */
  latencyMs: Record<string, { count: number; p50: number; p99: number; max: number }>;
  bots: { shareOfBuyers: number; shareOfWins: number };
  seconds: Second[];
}

export function reportOf(sale: string, plan: Plan, observed: Observations): Omit<Report, 'passed' | 'verdicts'> {
  const seconds = structuredClone(observed.seconds);
  const flowOf = (field: keyof Second) => ({
    total: seconds.reduce((sum, second) => sum + second[field], 0),
    peakPerSecond: Math.max(0, ...seconds.map((second) => second[field])),
  });
  const shareOfBots = (buyers: { kind: string }[]) =>
    buyers.filter(({ kind }) => kind === 'bot').length / (buyers.length || 1);
  const latency = [...observed.latency].map(([step, times]) => [
    step,
    { count: times.count, p50: times.percentile(50), p99: times.percentile(99), max: times.max },
  ]);
  return {
    sale,
    plan,
    orders: flowOf('orders'),
    refusals: { ...flowOf('refusals'), byCode: { ...observed.refusals } },
    latencyMs: Object.fromEntries(latency),
    bots: {
      shareOfBuyers: shareOfBots(Array.from({ length: plan.buyers }, (_buyer, index) => roleOf(plan, index))),
      shareOfWins: shareOfBots([...observed.wins.values()]),
    },
    seconds,
  };
}

const percent = (share: number) => `${(share * 100).toFixed(1)}%`;

export function figuresOf({ orders, refusals, latencyMs, bots }: Report): [name: string, figure: string][] {
  const codes = Object.entries(refusals.byCode).map(([code, count]) => `${code} ${count}`);
  return [
    ['Orders stored', `${orders.total}, at most ${orders.peakPerSecond} a second`],
    ['Refusals', `${refusals.total}, at most ${refusals.peakPerSecond} a second (${codes.join(', ') || 'none'})`],
    ['Bots', `${percent(bots.shareOfBuyers)} of the buyers, ${percent(bots.shareOfWins)} of the wins`],
    ...Object.entries(latencyMs).map(([step, { count, p50, p99, max }]): [string, string] => [
      `Latency, ${step}`,
      `p50 ${p50} ms, p99 ${p99} ms, longest ${max} ms (${count} requests)`,
    ]),
  ];
}

export const conclusionOf = ({ passed }: Report) => (passed ? 'Every promise was kept.' : 'A promise was BROKEN.');

export function reportText(report: Report): string {
  return [
    ...figuresOf(report).map(([name, figure]) => name.padEnd(20) + figure),
    '',
    ...report.verdicts.map(
      ({ promise, kept, evidence }) => `${kept ? 'kept  ' : 'BROKEN'}  ${promise.padEnd(21)}${evidence}`,
    ),
    '',
    conclusionOf(report),
  ].join('\n');
}
