import { isDeepStrictEqual } from 'node:util';
import { MAX_RULES } from '../contract/ceilings.ts';
import { invalid, type Refusal, refuse } from '../contract/refusals.ts';
import type { Rule, RuleEdit } from '../contract/rules.ts';

/** These algorithms remember every request in their window. */
const MAX_LOG_LIMIT = 10_000;

export const DEFAULT_RULES: Rule[] = [
  ...(['orders', 'passes', 'room'] as const).flatMap((on): Rule[] => [
    { on, per: 'buyer', algorithm: 'token_bucket', limit: 10, windowSeconds: 1 },
    { on, per: 'ip', algorithm: 'token_bucket', limit: 100, windowSeconds: 1 },
  ]),
  { on: 'accounts', per: 'buyer', algorithm: 'sliding_window', limit: 10, windowSeconds: 60 },
  { on: 'accounts', per: 'ip', algorithm: 'sliding_window', limit: 30, windowSeconds: 60 },
];

/** Checks what depends on several fields of a rule, which the schema cannot express. */
export function checkRules(rules: Rule[]): void {
  for (const [index, { algorithm, limit, burst }] of rules.entries()) {
    if (burst !== undefined && !algorithm.endsWith('_bucket')) {
      throw invalid(`rules[${index}].burst applies only to token_bucket and leaky_bucket.`);
    }
    if (limit > MAX_LOG_LIMIT && (algorithm === 'sliding_window' || algorithm === 'concurrency')) {
      throw invalid(`rules[${index}].limit is at most ${MAX_LOG_LIMIT} for ${algorithm}; use token_bucket.`);
    }
  }
}

/** The rules with the edit made, or `stale` if a rule that it replaces is no longer there as it was read. */
export function applyRuleEdit(rules: Rule[], { changes }: RuleEdit): Rule[] | Refusal {
  const edited = [...rules];
  for (const { from, to } of changes) {
    const index = from ? edited.findIndex((rule) => isDeepStrictEqual(rule, from)) : edited.length;
    if (index < 0) {
      return refuse('stale', `Someone else has changed or removed the rule on ${from?.on} per ${from?.per}.`);
    }
    edited.splice(index, 1, ...(to ? [to] : []));
  }
  return edited.length > MAX_RULES ? refuse('invalid_request', `There can be at most ${MAX_RULES} rules.`) : edited;
}
