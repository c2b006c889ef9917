import { setImmediate, setTimeout } from 'node:timers/promises';
import { messageOf, Outage } from './errors.ts';
import { type Log, throttled } from './log.ts';

const FIRST_RETRY_MS = 100;
const MAX_RETRY_MS = 2000;

export interface Job {
  name: string;
  everyMs: number;
  /** Resolves true if there is more to do at once. */
  run(): Promise<unknown>;
}

/** Runs each job again and again, never twice at once. A job that fails runs again after a back-off. */
export function startJobs(jobs: Job[], log: Log): () => Promise<void> {
  const stopping = new AbortController();
  const loops = jobs.map((job) => repeat(job, log, stopping.signal));
  return async () => {
    stopping.abort();
    await Promise.all(loops);
  };
}

async function repeat(job: Job, log: Log, signal: AbortSignal): Promise<void> {
  const warn = throttled(log.warn.bind(log));
  // Each wait would otherwise add a listener to the one signal that all jobs share.
  const own = AbortSignal.any([signal]);
  let failures = 0;
  while (!signal.aborted) {
    let pauseMs: number;
    try {
      pauseMs = (await job.run()) === true ? 0 : job.everyMs;
      failures = 0;
    } catch (error) {
      const cause = error instanceof Outage ? { cause: messageOf(error) } : { err: error };
      if (!signal.aborted) warn({ job: job.name, ...cause }, 'A background job failed and will run again.');
      pauseMs = Math.min(MAX_RETRY_MS, FIRST_RETRY_MS * 2 ** failures++);
    }
    if (pauseMs === 0) await setImmediate();
    else await setTimeout(pauseMs, undefined, { signal: own }).catch(() => {});
  }
}
