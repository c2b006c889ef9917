import { hash } from 'node:crypto';
import type { Rule } from '../../contract/rules.ts';

/** A limit is a rule that is ready to apply. The five algorithms need only three kinds of state. */
export interface Limit {
  /** The key is a hash of the rule's fields, so a changed rule starts afresh and the others keep their counts. */
  key: string;
  name: string;
  per: Rule['per'];
  kind: 'window' | 'log' | 'bucket';
  limit: number;
  burst: number;
  windowMs: number;
  warmUpMs: number;
  /** A leaky bucket is a token bucket whose requests wait for their moment. */
  paces: boolean;
  /** Concurrency is a sliding window whose entries are given back early. */
  isGivenBack: boolean;
  /** A count that has not been touched for this long has no effect any more, and can be forgotten. */
  lifetimeMs: number;
}

/** Describes one request that is to be counted against a list of limits. */
export interface LimitRequest {
  /** Names whom each limit counts, or `NOBODY` where a limit does not apply. */
  subjects: string[];
  now: number;
  /** Warm-up ramps are measured from this time. */
  since: number;
}
export const NOBODY = '-';

/** Limits are checked in order, and the first that refuses ends the check. */
export interface Decision {
  refusedBy: number | undefined;
  /** Says how long the request must wait before it goes on or, if it was refused, before it is worth sending again. */
  waitMs: number;
}

export interface LimitStore {
  take(limits: Limit[], claim: LimitRequest): Decision | Promise<Decision>;
  /** Returns the concurrency permits of a request. It never fails, because a permit also lapses by itself. */
  giveBack(limits: Limit[], claim: LimitRequest): void;
}

const KINDS = {
  fixed_window: 'window',
  sliding_window: 'log',
  concurrency: 'log',
  token_bucket: 'bucket',
  leaky_bucket: 'bucket',
} as const;

export function limitOf(rule: Rule): Limit {
  const { on, per, algorithm, limit, burst = limit, warmUpSeconds = 0 } = rule;
  const windowMs = Math.round((rule.windowSeconds ?? (algorithm === 'concurrency' ? 15 : 1)) * 1000);
  const amount = algorithm === 'concurrency' ? `${limit} at once` : `${limit} in ${windowMs / 1000} s`;
  return {
    key: hash('sha1', [rule.name, on, per, algorithm, limit, burst, windowMs].join(), 'base64url').slice(0, 8),
    name: rule.name ?? `${on} per ${per}, ${algorithm}, ${amount}`,
    per,
    kind: KINDS[algorithm],
    limit,
    burst,
    windowMs,
    warmUpMs: warmUpSeconds * 1000,
    paces: algorithm === 'leaky_bucket',
    isGivenBack: algorithm === 'concurrency',
    lifetimeMs: Math.ceil(Math.max(1000, windowMs, (windowMs * burst) / limit)),
  };
}
