import { FlashgateError } from './http.ts';

/** This is longer than a node's sold-out memory lasts, so that a winner's retry is recognised on every node. */
const FIRST_PAUSE_MS = 400;
const MAX_PAUSE_MS = 8000;
const PATIENCE_MS = 120_000;
const RETRYABLE = new Set<unknown>(['network', 'rate_limited', 'overloaded', 'unavailable', 'too_slow']);

export interface RetryOptions {
  signal?: AbortSignal;
  /** Says how long to go on retrying. The default is two minutes. */
  patienceMs?: number;
  onRetry?(error: FlashgateError): void;
}

export const refusalCodeOf = (error: unknown) => (error instanceof FlashgateError ? error.code : undefined);

/** Says whether the same request may succeed later. Such a request may also have succeeded already. */
export const isRetryable = (error: unknown): error is FlashgateError => RETRYABLE.has(refusalCodeOf(error));

export const MOST_JITTER = 4 / 3;

/** Lengthens a wait by up to a third, so that many clients do not come back in step. */
export const withJitter = (ms: number) => ms * (1 + Math.random() * (MOST_JITTER - 1));

export function pause(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) return reject(signal.reason);
    const end = () => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', end);
      if (signal?.aborted) reject(signal.reason);
      else resolve();
    };
    const timer = setTimeout(end, withJitter(ms));
    signal?.addEventListener('abort', end);
  });
}

/** Repeats a request that is harmless to repeat, backing off and honouring Retry-After. */
export async function withRetries<Result>(
  send: () => Promise<Result>,
  { signal, patienceMs = PATIENCE_MS, onRetry }: RetryOptions = {},
): Promise<Result> {
  // The wall clock, because the other one stops while a phone sleeps, and a purchase must not resume days later.
  const deadline = Date.now() + patienceMs;
  for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(MAX_PAUSE_MS, pauseMs * 2)) {
    try {
      return await send();
    } catch (error) {
      if (!isRetryable(error)) throw error;
      const waitMs = Math.max(pauseMs, (error.retryAfterSeconds ?? 0) * 1000);
      if (Date.now() + waitMs > deadline) throw error;
      onRetry?.(error);
      await pause(waitMs, signal);
      if (Date.now() > deadline + MAX_PAUSE_MS) throw error;
    }
  }
}
