import { createSigner, createVerifier } from 'fast-jwt';
import { codeOf } from '../runtime/errors.ts';
import { buyerTagOf } from '../sale/order-id.ts';
import { type Refusal, refuse } from '../sale/refusals.ts';
import { isBuyerId } from '../sale/schema.ts';
import type { Guard } from './attempt.ts';
import { PASS_PREFIX, type Passes } from './passes.ts';

const NO_TOKEN = refuse('unauthenticated', 'Send "Authorization: Bearer <token>".');

/** What a shop does for its signed-in buyer. */
export function buyerTokenSigner(buyerSecret: string, lifetimeSeconds: number): (buyer: string) => string {
  const sign = createSigner({ key: buyerSecret, algorithm: 'HS256', expiresIn: lifetimeSeconds * 1000 });
  return (buyer) => sign({ sub: buyer });
}

export function identify(buyerSecret: string, passes: Passes): Guard {
  const verify = createVerifier({ key: buyerSecret, algorithms: ['HS256'], requiredClaims: ['sub', 'exp'] });
  return (attempt) => {
    const { credential } = attempt;
    if (!credential) return NO_TOKEN;
    try {
      if (attempt.door === 'orders' && credential.startsWith(PASS_PREFIX)) {
        attempt.visitor = passes.read(credential);
        return undefined;
      }
      const { sub } = verify(credential);
      if (!isBuyerId(sub)) return refuse('unauthenticated', "The token's sub must be text of 1 to 128 characters.");
      attempt.visitor = { buyer: sub, buyerTag: buyerTagOf(sub) };
      return undefined;
    } catch (error) {
      return explain(error);
    }
  };
}

function explain(error: unknown): Refusal {
  const code = codeOf(error);
  if (code === 'FAST_JWT_EXPIRED') return refuse('unauthenticated', 'The token has expired.');
  if (code === 'FAST_JWT_MISSING_REQUIRED_CLAIM') return refuse('unauthenticated', 'The token needs sub and exp.');
  return refuse('unauthenticated', 'The token is malformed or wrongly signed.');
}
