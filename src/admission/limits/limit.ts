import { hash } from 'node:crypto';
import type { Rule } from '../../contract/rules.ts';

/** A rule, ready to apply. Five algorithms are three kinds of mathematics. */
export interface Limit {
  /** From the rule's fields, so a changed rule starts afresh and the others keep their counts. */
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
  /** An untouched count means nothing after this long. */
  lifetimeMs: number;
}

/** One request under a list of limits. */
export interface LimitRequest {
  /** Whom each limit counts; `NOBODY` where it does not apply. */
  subjects: string[];
  now: number;
  /** When warm-up ramps began. */
  since: number;
}
export const NOBODY = '-';

/** Limits are taken in order, and the first that refuses ends the claim. */
export interface Decision {
  refusedBy: number | undefined;
  /** Until the request may go on or, if it was refused, until it is worth sending again. */
  waitMs: number;
}

export interface LimitStore {
  take(limits: Limit[], claim: LimitRequest): Decision | Promise<Decision>;
  /** Returns the concurrency permits of a claim. Never fails: a permit also lapses. */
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
