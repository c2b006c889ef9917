import { buyerTagOf } from '../sale/order-id.ts';
import { type Refusal, refuse } from '../sale/refusals.ts';
import { isBuyerId } from '../sale/schema.ts';
import type { Guard, Visitor } from './attempt.ts';
import { type Claims, Hs256 } from './hs256.ts';
import { PASS_PREFIX, type Passes } from './passes.ts';

const NO_TOKEN = refuse('unauthenticated', 'Send "Authorization: Bearer <token>".');
const BAD_TOKEN = refuse('unauthenticated', 'The token is malformed or wrongly signed.');

/** What a shop does for its signed-in buyer. */
export function buyerTokenSigner(buyerSecret: string, lifetimeSeconds: number): (buyer: string) => string {
  const tokens = new Hs256(buyerSecret);
  return (buyer) => tokens.sign({ sub: buyer, exp: Math.ceil(Date.now() / 1000) + lifetimeSeconds });
}

export function identify(buyerSecret: string, passes: Passes): Guard {
  const tokens = new Hs256(buyerSecret);
  return (attempt) => {
    const { credential, door, now } = attempt;
    if (!credential) return NO_TOKEN;
    const isPass = door === 'orders' && credential.startsWith(PASS_PREFIX);
    const visitor = isPass ? (passes.read(credential) ?? BAD_TOKEN) : visitorOf(tokens.verify(credential), now);
    if ('code' in visitor) return visitor;
    attempt.visitor = visitor;
    return undefined;
  };
}

function visitorOf(claims: Claims | undefined, now: number): Visitor | Refusal {
  if (!claims) return BAD_TOKEN;
  const { sub, exp, nbf } = claims;
  if (!isBuyerId(sub)) return refuse('unauthenticated', "The token's sub must be text of 1 to 128 characters.");
  if (typeof exp !== 'number') return refuse('unauthenticated', 'The token needs a numeric exp.');
  if (now >= exp * 1000) return refuse('unauthenticated', 'The token has expired.');
  if (Number(nbf) * 1000 > now) return refuse('unauthenticated', 'The token is not valid yet.');
  return { buyer: sub, buyerTag: buyerTagOf(sub) };
}
