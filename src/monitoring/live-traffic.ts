import { hostname } from 'node:os';
import type { Alert, LiveView } from '../contract/admin-views.ts';
import type { Clock } from '../platform/clock.ts';
import { onOutage } from '../platform/errors.ts';
import type { LoadShedder } from '../platform/http/load-shedder.ts';
import { LATENCY_BUCKETS_MS, type Metrics } from '../platform/metrics.ts';
import type { Peers } from '../platform/redis/peers.ts';
import type { Catalog } from '../sales/catalog.ts';

const PURCHASE_ROUTE = 'POST /v1/sales/{sale}/items/{sku}/orders';
const NOT_FROM_BUYERS = /^\w+ \/(v1\/admin|v1\/shop|admin|healthz|readyz|metrics)/;

type Counts = Record<string, number>;

/** Describes one node's last second. The counts are `requests`, `purchases`, and each refusal's code. */
interface Report {
  node: LiveView['nodes'][number];
  totals: Counts;
  perSecond: Counts;
  latency: number[];
  hotKeys: LiveView['hotKeys'];
  alerts: Alert[];
  /** What this node has seen for itself. The node that checks for alerts raises them. */
  findings: Alert[];
}

export interface LiveParts {
  role: string;
  metrics: Metrics;
  catalog: Catalog;
  shedder: LoadShedder;
  peers: Peers | undefined;
  clock: Clock;
  alerts(): Alert[];
  findings(): Alert[];
  eventBacklogs(): Promise<LiveView['eventBacklogs']>;
  backlogSeconds(): Promise<number>;
}

/** Adds up the traffic of all nodes. While Redis is away, it shows only this node's. */
export class LiveTraffic {
  readonly #parts: LiveParts;
  #own: Report | undefined;
  #before = { at: performance.now(), totals: {} as Counts, latency: [] as number[] };

  constructor(parts: LiveParts) {
    this.#parts = parts;
  }

  async report(): Promise<void> {
    const { role, metrics, catalog, shedder, peers, clock, alerts } = this.#parts;
    const now = { at: performance.now(), totals: totalsOf(metrics), latency: await metrics.latencyOf(PURCHASE_ROUTE) };
    const before = this.#before;
    const rate = (name: string, total: number) => ((total - (before.totals[name] ?? 0)) * 1000) / (now.at - before.at);
    this.#before = now;
    this.#own = {
      node: { name: `${hostname()}:${process.pid}`, role, isUnderPressure: shedder.isUnderPressure(clock()) },
      totals: now.totals,
      perSecond: Object.fromEntries(Object.entries(now.totals).map(([name, total]) => [name, rate(name, total)])),
      latency: now.latency.map((count, bucket) => count - (before.latency[bucket] ?? 0)),
      hotKeys: catalog.hotKeys,
      alerts: alerts(),
      findings: this.#parts.findings(),
    };
    await peers?.post(JSON.stringify(this.#own)).catch(onOutage(undefined));
  }

  async findingsOfAll(): Promise<Alert[]> {
    return distinct((await this.#reports()).flatMap((report) => report.findings));
  }

  async read(): Promise<LiveView> {
    const reports = await this.#reports();
    const totals = sum(reports.flatMap((report) => Object.entries(report.totals)));
    const rates = sum(reports.flatMap((report) => Object.entries(report.perSecond)));
    const flowOf = (name: string) => ({ total: totals.get(name) ?? 0, perSecond: Math.round(rates.get(name) ?? 0) });
    const latency = [...sum(reports.flatMap((report) => [...report.latency.entries()])).values()];
    const reads = sum(reports.flatMap(({ hotKeys }) => hotKeys.map((hot) => [hot.key, hot.readsPerSecond] as const)));
    return {
      nodes: reports.map(({ node }) => node).sort((a, b) => a.name.localeCompare(b.name)),
      requests: flowOf('requests'),
      purchases: flowOf('purchases'),
      refusals: [...totals.keys()]
        .filter((name) => name !== 'requests' && name !== 'purchases')
        .map((code) => ({ code, ...flowOf(code) }))
        .sort((a, b) => b.total - a.total),
      latencyMs: { p50: quantile(latency, 0.5), p99: quantile(latency, 0.99) },
      backlogSeconds: await this.#parts.backlogSeconds().catch(onOutage(null)),
      hotKeys: [...reads].sort(([, a], [, b]) => b - a).map(([key, readsPerSecond]) => ({ key, readsPerSecond })),
      eventBacklogs: await this.#parts.eventBacklogs().catch(onOutage([])),
      alerts: distinct(reports.flatMap((report) => report.alerts)),
    };
  }

  async #reports(): Promise<Report[]> {
    const others = (await this.#parts.peers?.postsOfOthers().catch(onOutage([]))) ?? [];
    return [...(this.#own ? [this.#own] : []), ...others.map((text) => JSON.parse(text))];
  }
}

const distinct = (alerts: Alert[]) => [
  ...new Map(alerts.map((alert) => [`${alert.kind} ${alert.subject}`, alert])).values(),
];

function totalsOf({ routes }: Metrics): Counts {
  const counts = [...routes]
    .filter(([route]) => !NOT_FROM_BUYERS.test(route))
    .flatMap(([route, { outcomes }]) =>
      Object.entries(outcomes).flatMap(([outcome, total]) => {
        const names = ['requests', route === PURCHASE_ROUTE && 'purchases', outcome !== 'ok' && outcome];
        return names.filter((name) => name !== false).map((name) => [name, total] as const);
      }),
    );
  return Object.fromEntries(sum(counts));
}

function sum<Key>(pairs: (readonly [Key, number])[]): Map<Key, number> {
  const sums = new Map<Key, number>();
  for (const [key, value] of pairs) sums.set(key, (sums.get(key) ?? 0) + value);
  return sums;
}

/** Gives the upper bound of the latency bucket that holds the quantile. */
function quantile(cumulative: number[], share: number): number | null {
  const all = cumulative.at(-1);
  if (!all) return null;
  const bucket = cumulative.findIndex((count) => count >= all * share);
  return LATENCY_BUCKETS_MS[Math.min(bucket, LATENCY_BUCKETS_MS.length - 1)] ?? null;
}
