import { deriveKey } from '../runtime/secrets.ts';
import { buyerTagOf } from '../sale/order-id.ts';
import { refuse } from '../sale/refusals.ts';
import type { Sale } from '../sale/sale.ts';
import { formatTime } from '../sale/time.ts';
import type { PassView } from '../sale/views.ts';
import type { Guard, Visitor } from './attempt.ts';
import { Hs256 } from './hs256.ts';

export const PASS_PREFIX = 'pass_';
export const PASS_LIFETIME_MS = 120_000;

/** A pass says that its buyer came through the sale's first door. It is checked with no store. */
export class Passes {
  readonly #tokens: Hs256;

  constructor(secret: string) {
    this.#tokens = new Hs256(deriveKey(secret, 'passes'));
  }

  issue(sale: Sale, buyer: string, expiresAt: number): PassView {
    const pass = PASS_PREFIX + this.#tokens.sign({ sub: buyer, aud: sale.id, until: expiresAt });
    return { pass, expiresAt: formatTime(expiresAt) };
  }

  /** An expired pass still says who is repeating a purchase; `requirePass` stops it from making a new one. */
  read(pass: string): Visitor | undefined {
    const claims = this.#tokens.verify(pass.slice(PASS_PREFIX.length));
    if (!claims) return undefined;
    const { sub, aud, until } = claims as { sub: string; aud: string; until: number };
    return { buyer: sub, buyerTag: buyerTagOf(sub), expiresAt: until, passFor: aud };
  }
}

export const requirePass: Guard = ({ door, sale, visitor, now }) => {
  if (door !== 'orders' || !sale) return undefined;
  if (!visitor?.passFor) return sale.entry === 'direct' ? undefined : refuse('pass_required');
  if (visitor.passFor !== sale.id) return refuse('pass_required', 'The pass is for another sale.');
  return now < visitor.expiresAt ? undefined : refuse('pass_required', 'The pass has expired.');
};
