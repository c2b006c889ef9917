import type { StatusView } from '../contract/views.ts';
import type { Waiter } from './waiter.ts';

const AFTER_A_FAILURE_SECONDS = 3;

export interface WatchParts {
  /** Gives undefined if the poll fails. `last` is the latest status that came. */
  poll(last: StatusView | undefined): Promise<StatusView | undefined>;
  /** Waits this long, and up to a third longer. It resolves false to end the watch. */
  sleep(ms: number): Promise<boolean>;
  /** An onlooker has none. */
  waiter(): Waiter | undefined;
}

/** This is the one waiting loop. It keeps the pace that the line's deadlines count on, and yields after each poll. */
export async function* watch({ poll, sleep, waiter }: WatchParts): AsyncGenerator<StatusView | undefined> {
  let last: StatusView | undefined;
  let status: StatusView | undefined;
  do {
    status = await poll(last);
    last = status ?? last;
    if (status) await waiter()?.follow(status);
    yield status;
  } while (await sleep(pauseSecondsAfter(status, waiter()) * 1000));
}

function pauseSecondsAfter(status: StatusView | undefined, waiter: Waiter | undefined): number {
  if (!status) return AFTER_A_FAILURE_SECONDS;
  const seconds = waiter?.pauseSeconds(status) ?? status.room?.slowPollSeconds ?? status.pollAfterSeconds;
  return Math.max(seconds, waiter?.error?.retryAfterSeconds ?? 0);
}
