import { AggregatorRegistry } from 'prom-client';
import type { MetricsSnapshot } from './metrics.ts';

/** Adds up the metrics of several processes. What one has counted outlives it, so that no counter ever falls. */
export class MetricTotals<Process> {
  readonly #latest = new Map<Process, MetricsSnapshot>();
  #ofEnded: Promise<MetricsSnapshot> = Promise.resolve([]);

  note(process: Process, snapshot: MetricsSnapshot): void {
    this.#latest.set(process, snapshot);
  }

  retire(process: Process): void {
    const counted = (this.#latest.get(process) ?? []).filter(({ type }) => String(type) !== 'gauge');
    this.#latest.delete(process);
    this.#ofEnded = this.#ofEnded.then((earlier) =>
      AggregatorRegistry.aggregate([earlier, counted]).getMetricsAsJSON(),
    );
  }

  async text(): Promise<string> {
    const latest = [...this.#latest.values()];
    return AggregatorRegistry.aggregate([await this.#ofEnded, ...latest]).metrics();
  }
}
