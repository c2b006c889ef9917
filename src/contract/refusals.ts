/** Lists every refusal that Flashgate gives, with its HTTP status and its title. */
export const REFUSALS = {
  invalid_request: [400, 'The request is not valid.'],
  hidden_rows: [400, 'The sheet has hidden rows, which may or may not be meant.'],
  unauthenticated: [401, 'A valid token or key is needed.'],
  second_factor_required: [401, 'A one-time password is needed.'],
  forbidden: [403, 'This is not allowed.'],
  not_eligible: [403, 'This buyer may not take part in the sale.'],
  pass_required: [403, 'A valid pass for this sale is needed.'],
  challenge_required: [403, 'A solved challenge is needed.'],
  code_required: [403, 'A valid presale code is needed.'],
  verification_required: [403, 'A verified e-mail address is needed.'],
  not_found: [404, 'There is no such thing.'],
  too_slow: [408, 'The request took too long to arrive.'],
  not_open: [409, 'The sale has not opened yet.'],
  paused: [409, 'The sale is paused.'],
  closed: [409, 'The sale has closed.'],
  sold_out: [409, 'Too few units are free.'],
  limit_reached: [409, 'This buyer has reached a limit of the sale.'],
  not_your_turn: [409, 'This buyer has no turn now.'],
  wrong_state: [409, 'This cannot be done in the present state.'],
  details_required: [409, "The order needs its buyer's details first."],
  stock_below_committed: [409, 'More units than that are held or sold.'],
  price_changed: [409, 'The total is not the one that was expected.'],
  stale: [409, 'This has changed since it was read.'],
  name_taken: [409, 'This name is in use already.'],
  too_large: [413, 'The request is too large.'],
  idempotency_conflict: [422, 'This Idempotency-Key was used with another quantity.'],
  rate_limited: [429, 'Too many requests.'],
  internal_error: [500, 'Flashgate met a fault of its own.'],
  overloaded: [503, 'Flashgate is too busy.'],
  unavailable: [503, 'Flashgate cannot do this just now.'],
} as const satisfies Record<string, readonly [number, string]>;

export type RefusalCode = keyof typeof REFUSALS;

/** An expected answer of no. It is returned like any other result, and only bugs and outages are thrown. */
export interface Refusal {
  kind: 'refusal';
  code: RefusalCode;
  detail?: string;
  retryAfterSeconds?: number;
  /** The columns of a refused file, so that the operator can assign them. */
  columns?: { header: string; field: string | null }[];
  /** The PlaceView of a waiter whom a list bars, so that their page can go on following it. */
  place?: object;
}

export function refuse(code: RefusalCode, detail?: string): Refusal {
  return { kind: 'refusal', code, detail };
}

export function isRefusal(result: unknown): result is Refusal {
  return (result as Partial<Refusal> | undefined)?.kind === 'refusal';
}

/** Carries a refusal out of code that cannot return one: a parser, a stream, a framework's hook. */
export class Refused extends Error {
  readonly refusal: Refusal;

  constructor(refusal: Refusal) {
    // Nobody reads a refusal's stack, and taking one for each request of a crowd is dear.
    const { stackTraceLimit } = Error as { stackTraceLimit?: number };
    Object.assign(Error, { stackTraceLimit: 0 });
    super(refusal.detail ?? REFUSALS[refusal.code][1]);
    Object.assign(Error, { stackTraceLimit });
    this.refusal = refusal;
  }
}

export function invalid(detail: string): Refused {
  return new Refused(refuse('invalid_request', detail));
}

export function orThrow<Result>(result: Result | Refusal): Result {
  if (isRefusal(result)) throw new Refused(result);
  return result;
}
