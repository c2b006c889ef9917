import Type, { type Static } from 'typebox';
import { MAX_RULES } from './ceilings.ts';
import { Choice, Line, Strict, Whole } from './schema.ts';

export const ENDPOINTS = ['orders', 'passes', 'room', 'accounts', 'reads'] as const;
export type Endpoint = (typeof ENDPOINTS)[number];

export const Rule = Strict({
  name: Type.Optional(Line(64, 'Shown in a 429. Default: made from the other fields.')),
  on: Choice(ENDPOINTS),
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

export const Rules = Strict({ rules: Type.Array(Rule, { maxItems: MAX_RULES }) });

export const RuleEdit = Strict({
  changes: Type.Array(Strict({ from: Type.Optional(Rule), to: Type.Optional(Rule) }), {
    maxItems: 2 * MAX_RULES,
    description: 'Each replaces the rule `from` by the rule `to`. Without `from` it adds, and without `to` it removes.',
  }),
});
export type RuleEdit = Static<typeof RuleEdit>;
