import Type, { type Static } from 'typebox';
import { invalid } from './refusals.ts';
import { Choice, Line, Strict, Whole } from './schema.ts';

export const DOORS = ['orders', 'passes', 'room', 'accounts', 'reads'] as const;
export type Door = (typeof DOORS)[number];

/** These algorithms remember every request in their window. */
const MAX_LOG_LIMIT = 10_000;

export const Rule = Strict({
  name: Type.Optional(Line(64, 'Shown in a 429. Default: made from the other fields.')),
  on: Choice(DOORS),
  per: Choice(['ip', 'buyer', 'item', 'all']),
  algorithm: Choice(['fixed_window', 'sliding_window', 'token_bucket', 'leaky_bucket', 'concurrency']),
  limit: Whole(1, 10_000_000, 'Requests in a window; for concurrency, requests at once.'),
  windowSeconds: Type.Optional(
    Type.Number({
      minimum: 0.01,
      maximum: 86_400,
      'x-expected': 'a number from 0.01 to 86400',
      description: "Default 1. For concurrency, when a dead node's permit comes back; default 15.",
    }),
  ),
  burst: Type.Optional(Whole(1, 10_000_000, "A bucket's size. Default: the limit.")),
  warmUpSeconds: Type.Optional(Whole(1, 3600, "The limit rises from a tenth over this time, from the sale's opening.")),
});
export type Rule = Static<typeof Rule>;

export const Rules = Strict({ rules: Type.Array(Rule, { maxItems: 50 }) });

export const DEFAULT_RULES: Rule[] = [
  ...(['orders', 'passes', 'room'] as const).flatMap((on): Rule[] => [
    { on, per: 'buyer', algorithm: 'token_bucket', limit: 10, windowSeconds: 1 },
    { on, per: 'ip', algorithm: 'token_bucket', limit: 100, windowSeconds: 1 },
  ]),
  { on: 'accounts', per: 'buyer', algorithm: 'sliding_window', limit: 10, windowSeconds: 60 },
  { on: 'accounts', per: 'ip', algorithm: 'sliding_window', limit: 30, windowSeconds: 60 },
];

/** What the schema cannot say. */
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
