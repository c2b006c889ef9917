import { Counter, exponentialBuckets, Histogram, Registry } from 'prom-client';

export const LATENCY_BUCKETS_MS = [1, 2, 5, 10, 20, 35, 50, 75, 100, 150, 200, 350, 500, 1000, 2500, 5000];

/**
 * Counts one route's answers by outcome, which is `ok` or a refusal's code. Plain numbers keep this cheap for every
 * request.
 */
export class RouteMetrics {
  readonly outcomes: Record<string, number> = {};
  readonly time: (ms: number) => void;
  /** Hears of each answer, with the first parameter of the request's path. */
  listener: ((outcome: string, parameter: string) => void) | undefined;

  constructor(time: (ms: number) => void) {
    this.time = time;
  }

  count(outcome: string, parameter?: string): void {
    this.outcomes[outcome] = (this.outcomes[outcome] ?? 0) + 1;
    if (parameter) this.listener?.(outcome, parameter);
  }
}

export type MetricsSnapshot = Awaited<ReturnType<Registry['getMetricsAsJSON']>>;

/** Holds what this process counts as it works. Labels come from the code, never from a request. */
export class Metrics {
  readonly registry = new Registry();
  readonly routes = new Map<string, RouteMetrics>();
  /** Counts the purchases that this process has sent to the ledger. */
  recorded = 0;
  /** Set this before the routes are made, to hear of their answers. */
  listenerFor: ((route: string) => RouteMetrics['listener']) | undefined;
  readonly #latency = new Histogram({
    name: 'flashgate_request_seconds',
    help: 'From reading a request to answering it. Answers from memory are not timed.',
    labelNames: ['route'],
    buckets: LATENCY_BUCKETS_MS.map((ms) => ms / 1000),
    registers: [this.registry],
  });
  readonly #batches = new Histogram({
    name: 'flashgate_batch_size',
    help: 'Purchases or settlements in one batch.',
    labelNames: ['stage'],
    buckets: exponentialBuckets(1, 2, 11),
    registers: [this.registry],
  });

  constructor() {
    const { routes } = this;
    new Counter({
      name: 'flashgate_requests_total',
      help: 'Answers, by route and outcome.',
      labelNames: ['route', 'outcome'],
      registers: [this.registry],
      collect() {
        this.reset();
        for (const [route, { outcomes }] of routes) {
          for (const [outcome, total] of Object.entries(outcomes)) this.inc({ route, outcome }, total);
        }
      },
    });
  }

  snapshot(): Promise<MetricsSnapshot> {
    return this.registry.getMetricsAsJSON();
  }

  route(route: string): RouteMetrics {
    let meter = this.routes.get(route);
    if (!meter) {
      const latency = this.#latency.labels({ route });
      meter = new RouteMetrics((ms) => latency.observe(ms / 1000));
      meter.listener = this.listenerFor?.(route);
      this.routes.set(route, meter);
    }
    return meter;
  }

  batch(stage: 'gate' | 'broker' | 'ledger' | 'settle', size: number): void {
    this.#batches.observe({ stage }, size);
    if (stage === 'ledger') this.recorded += size;
  }

  /** Counts, for each latency bucket, the answers that took no longer. The last number counts all that were timed. */
  async latencyOf(routes: string[]): Promise<number[]> {
    const { values } = await this.#latency.get();
    const buckets = values.filter(({ labels }) => routes.includes(String(labels.route)) && 'le' in labels);
    const counts = Array<number>(LATENCY_BUCKETS_MS.length + 1).fill(0);
    for (const [index, { value }] of buckets.entries()) {
      counts[index % counts.length] = (counts[index % counts.length] ?? 0) + value;
    }
    return counts;
  }
}
