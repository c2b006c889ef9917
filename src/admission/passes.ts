import { buyerTagOf } from '../buyers/buyer-tag.ts';
import type { Identity } from '../buyers/identity.ts';
import { refuse } from '../contract/refusals.ts';
import { formatTime } from '../contract/time.ts';
import type { PassView } from '../contract/views.ts';
import { Hs256 } from '../platform/hs256.ts';
import type { Keyring } from '../platform/secrets.ts';
import { deriveKeys } from '../platform/secrets.ts';
import type { Sale } from '../sales/sale.ts';
import type { Guard } from './request.ts';

export const PASS_PREFIX = 'pass_';
export const PASS_LIFETIME_MS = 120_000;

/** A pass proves that its buyer has been through the sale's entry checks. Checking it needs no store. */
export class Passes {
  readonly #tokens: Hs256;

  constructor(secret: Keyring) {
    this.#tokens = new Hs256(...deriveKeys(secret, 'passes'));
  }

  issue(sale: Sale, { buyer, email, phone }: Identity, expiresAt: number): PassView {
    const pass = PASS_PREFIX + this.#tokens.sign({ sub: buyer, aud: sale.id, until: expiresAt, email, phone });
    return { pass, expiresAt: formatTime(expiresAt) };
  }

  /** An expired pass still says who is repeating a purchase; `requirePass` stops it from making a new one. */
  read(pass: string): Identity | undefined {
    const claims = this.#tokens.verify(pass.slice(PASS_PREFIX.length));
    if (!claims) return undefined;
    const { sub, aud, until, email, phone } = claims as {
      sub: string;
      aud: string;
      until: number;
      email?: string;
      phone?: string;
    };
    return { buyer: sub, buyerTag: buyerTagOf(sub), expiresAt: until, passFor: aud, email, phone };
  }
}

export const requirePass: Guard = ({ endpoint, sale, identity, now }) => {
  if (endpoint !== 'orders' || !sale) return undefined;
  if (!identity?.passFor) return sale.entry === 'direct' ? undefined : refuse('pass_required');
  if (identity.passFor !== sale.id) return refuse('pass_required', 'The pass is for another sale.');
  return now < identity.expiresAt ? undefined : refuse('pass_required', 'The pass has expired.');
};
