import { MOST_JITTER } from '../client/retry.ts';
import { ANSWER_WITHIN_MS, isBefore, type Rank } from '../contract/line.ts';
import type { Observations } from './observations.ts';
import type { PromiseCheck } from './verdicts.ts';

const WINDOW_MS = 10_000;

export interface Admitted {
  rank: Rank;
  at: number;
  longestPauseSeconds: number;
}

export interface SiteReport {
  passed: boolean;
  verdicts: PromiseCheck[];
  /** This is measured once the door has learnt how many stay away, and before the line runs out. */
  perMinute: number;
  mostInTenSeconds: number;
  latencyMs: { p50: number; p99: number };
  errors: number;
}

/** `admitted` is in order of time. */
export function judgeSite(admitted: Admitted[], present: number, rate: number, observed: Observations): SiteReport {
  const steady = admitted.slice(admitted.length * 0.4, admitted.length * 0.9);
  const perMinute = Math.round(((steady.length - 1) * 60_000) / ((steady.at(-1)?.at ?? 1) - (steady[0]?.at ?? 0)));

  let [first, mostInTenSeconds] = [0, 0];
  for (const [index, { at }] of admitted.entries()) {
    while (at - (admitted[first]?.at ?? at) >= WINDOW_MS) first++;
    mostInTenSeconds = Math.max(mostInTenSeconds, index - first + 1);
  }

  // A page that sleeps is overtaken meanwhile, but must get in soon after it wakes.
  let [earliestBehind, overtaken] = [Infinity, 0];
  for (const { at, longestPauseSeconds } of admitted.toSorted((a, b) => (isBefore(a.rank, b.rank) ? 1 : -1))) {
    if (at - earliestBehind > longestPauseSeconds * 1000 * MOST_JITTER + ANSWER_WITHIN_MS) overtaken++;
    earliestBehind = Math.min(earliestBehind, at);
  }

  const verdicts = [
    {
      promise: 'Everyone who waits is let in',
      kept: admitted.length === present,
      evidence: `${admitted.length} of ${present}`,
    },
    {
      promise: 'The site gets its rate, within a tenth',
      kept: Math.abs(perMinute - rate) <= rate / 10,
      evidence: `${perMinute} a minute, for ${rate}`,
    },
    {
      promise: 'No ten seconds get more than twice the rate',
      kept: mostInTenSeconds <= Math.max(2, rate / 3),
      evidence: `at most ${mostInTenSeconds}`,
    },
    { promise: 'Visitors go in by place', kept: overtaken === 0, evidence: `${overtaken} were left behind` },
  ];
  const { latencyOfAll, errors } = observed;
  const latencyMs = { p50: latencyOfAll.percentile(50), p99: latencyOfAll.percentile(99) };
  return { passed: verdicts.every(({ kept }) => kept), verdicts, perMinute, mostInTenSeconds, latencyMs, errors };
}

export const siteReportText = ({ verdicts, latencyMs, errors }: SiteReport) =>
  [
    ...verdicts.map(({ promise, kept, evidence }) => `${kept ? 'kept  ' : 'BROKEN'}  ${promise}: ${evidence}.`),
    `Latency: ${latencyMs.p50} ms at the median, ${latencyMs.p99} ms at p99. ${errors} requests failed.`,
  ].join('\n');
