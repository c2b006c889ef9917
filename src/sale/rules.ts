import Type, { type Static } from 'typebox';
import { invalid, type Refusal, refuse } from './refusals.ts';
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

const MAX_RULES = 50;

export const Rules = Strict({ rules: Type.Array(Rule, { maxItems: MAX_RULES }) });

export const RuleEdit = Strict({
  changes: Type.Array(Strict({ from: Type.Optional(Rule), to: Type.Optional(Rule) }), {
    maxItems: 2 * MAX_RULES,
    description: 'Each replaces the rule `from` by the rule `to`. Without `from` it adds, and without `to` it removes.',
  }),
});
export type RuleEdit = Static<typeof RuleEdit>;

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

/** The rules with the edit made, or `stale` if a rule that it replaces is no longer there as it was read. */
export function applyRuleEdit(rules: Rule[], { changes }: RuleEdit): Rule[] | Refusal {
  const isSame = (a: Rule, b: Rule) =>
    (Object.keys(Rule.properties) as (keyof Rule)[]).every((key) => a[key] === b[key]);
  const edited = [...rules];
  for (const { from, to } of changes) {
    const index = from ? edited.findIndex((rule) => isSame(rule, from)) : edited.length;
    if (index < 0) {
      return refuse('stale', `Someone else has changed or removed the rule on ${from?.on} per ${from?.per}.`);
    }
    edited.splice(index, 1, ...(to ? [to] : []));
  }
  return edited.length > MAX_RULES ? refuse('invalid_request', `There can be at most ${MAX_RULES} rules.`) : edited;
}
