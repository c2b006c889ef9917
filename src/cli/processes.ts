import cluster, { type Worker } from 'node:cluster';
import { once } from 'node:events';
import { createBirpc } from 'birpc';
import type { App } from '../app/start.ts';
import { SetupError } from '../platform/errors.ts';
import type { Log } from '../platform/log.ts';
import { MetricTotals } from '../platform/metric-totals.ts';
import type { MetricsSnapshot } from '../platform/metrics.ts';
import { closeOnSignal } from './options.ts';

const REPLACE_AFTER_MS = 1000;
const METRICS_DEADLINE_MS = 5000;

interface SupervisorCalls {
  started(): void;
  allMetrics(): Promise<string>;
}

interface ChildCalls {
  metrics(): Promise<MetricsSnapshot>;
  close(): Promise<void>;
}

const channelTo = (other: Worker) => ({
  // A process that has just died cannot be written to. Its exit is handled where it is noticed.
  post: (message: object) => other.send(message, () => {}),
  on: (receive: (message: object) => void) => other.on('message', receive),
  timeout: METRICS_DEADLINE_MS,
});

/**
 * Runs this command in several processes that share one port, and replaces any that ends. It rejects if one fails before
 * all have started, because that is a fault of the set-up.
 */
export async function supervise(count: number, log: Log): Promise<void> {
  // Each process accepts for itself. Connections that were handed round would reach a busy one only one at a time.
  cluster.schedulingPolicy = cluster.SCHED_NONE;
  const children = new Map<Worker, ReturnType<typeof createBirpc<ChildCalls, SupervisorCalls>>>();
  const totals = new MetricTotals<Worker>();
  let isClosing = false;

  async function allMetrics(): Promise<string> {
    const readings = [...children].map(async ([child, calls]) => totals.note(child, await calls.metrics()));
    await Promise.allSettled(readings);
    return totals.text();
  }

  function start(): Promise<void> {
    const child = cluster.fork();
    return new Promise((started, failed) => {
      const own = {
        allMetrics,
        started() {
          children.set(child, calls);
          started();
        },
      };
      const calls = createBirpc<ChildCalls, SupervisorCalls>(own, channelTo(child));
      child.on('exit', (code, signal) => {
        children.delete(child);
        totals.retire(child);
        void calls.$rejectPendingCalls();
        if (isClosing) return;
        failed(new SetupError('A process could not start.'));
        log.error({ child: child.process.pid, code, signal }, 'A process has ended, and will be replaced.');
        setTimeout(() => !isClosing && start().catch(() => {}), REPLACE_AFTER_MS);
      });
    });
  }

  closeOnSignal(async () => {
    isClosing = true;
    const exits = [...children.keys()].map((child) => once(child, 'exit'));
    for (const calls of children.values()) void calls.close.asEvent();
    await Promise.all(exits);
  });
  await Promise.all(Array.from({ length: count }, start));
}

/** This is a child's side of `supervise`. Node ends a child by itself when its supervisor has gone. */
export async function serveAsChild(start: (allMetrics: () => Promise<string>) => Promise<App>): Promise<void> {
  const starting = start(() => supervisor.allMetrics());
  let closing: Promise<void> | undefined;
  // Ctrl-C and systemd signal every process, so a child may be told twice.
  const close = () => (closing ??= starting.then((app) => app.close()));
  const own: ChildCalls = {
    metrics: async () => (await starting).metrics.snapshot(),
    close: () => close().then(() => process.exit(0)),
  };
  const channel = { ...channelTo(cluster.worker as Worker), timeout: 2 * METRICS_DEADLINE_MS };
  const supervisor = createBirpc<SupervisorCalls, ChildCalls>(own, channel);
  closeOnSignal(close);
  await starting;
  await supervisor.started.asEvent();
}
