import { createSigner, createVerifier } from 'fast-jwt';
import { deriveKey } from '../runtime/secrets.ts';
import { buyerTagOf } from '../sale/order-id.ts';
import { refuse } from '../sale/refusals.ts';
import type { Sale } from '../sale/sale.ts';
import { formatTime } from '../sale/time.ts';
import type { PassView } from '../sale/views.ts';
import type { Guard, Visitor } from './attempt.ts';

export const PASS_PREFIX = 'pass_';
export const PASS_LIFETIME_MS = 120_000;

/** A pass says that its buyer came through the sale's first door. It is checked with no store. */
export class Passes {
  readonly #sign: (payload: object) => string;
  readonly #verify: (token: string) => { sub: string; aud: string; until: number };

  constructor(secret: string) {
    const key = deriveKey(secret, 'passes');
    this.#sign = createSigner({ key, algorithm: 'HS256', noTimestamp: true });
    // An expired pass still says who is repeating a purchase; `requirePass` stops it from making a new one.
    this.#verify = createVerifier({ key, algorithms: ['HS256'] });
  }

  issue(sale: Sale, buyer: string, expiresAt: number): PassView {
    const pass = PASS_PREFIX + this.#sign({ sub: buyer, aud: sale.id, until: expiresAt });
    return { pass, expiresAt: formatTime(expiresAt) };
  }

  /** Throws if the pass is not ours. */
  read(pass: string): Visitor {
    const { sub, aud, until } = this.#verify(pass.slice(PASS_PREFIX.length));
    return { buyer: sub, buyerTag: buyerTagOf(sub), pass: { sale: aud, expiresAt: until } };
  }
}

export const requirePass: Guard = ({ door, sale, visitor, now }) => {
  if (door !== 'orders' || !sale) return undefined;
  const pass = visitor?.pass;
  if (!pass) return sale.entry === 'direct' ? undefined : refuse('pass_required');
  if (pass.sale !== sale.id) return refuse('pass_required', 'The pass is for another sale.');
  return now < pass.expiresAt ? undefined : refuse('pass_required', 'The pass has expired.');
};
