import { LRUCache } from 'lru-cache';
import { ACCOUNT_PREFIX, REHEARSAL_PREFIX } from '../contract/buyer-ids.ts';
import { isRefusal, type Refusal, refuse } from '../contract/refusals.ts';
import { isBuyerId } from '../contract/schema.ts';
import { formatTime } from '../contract/time.ts';
import type { SessionView } from '../contract/views.ts';
import type { JwksConfig } from '../platform/config.ts';
import { type Claims, Hs256 } from '../platform/hs256.ts';
import { type Log, throttled } from '../platform/log.ts';
import type { Keyrings } from '../platform/secrets.ts';
import { deriveKeys } from '../platform/secrets.ts';
import { buyerTagOf } from './buyer-tag.ts';
import type { Identity } from './identity.ts';
import { Jwks } from './jwks.ts';
import { readAddress } from './mailbox.ts';
import type { SignOuts } from './sign-outs.ts';

const SESSION_PREFIX = 'session_';
export const SESSION_MS = 7 * 86_400_000;
/** The issuer's clock may be ahead of ours, and its tokens are used at once. */
const CLOCK_LEEWAY_MS = 60_000;
const MAX_CACHED_TOKEN_CHARACTERS = 24_000_000;
const CACHE_ENTRY_OVERHEAD = 200;

export const BAD_TOKEN = refuse('unauthenticated', 'The token is malformed or wrongly signed.');
const SIGNED_OUT = refuse('unauthenticated', 'This sign-in has been ended.');
const EXPIRED = refuse('unauthenticated', 'The token has expired.');

/** Signs buyer tokens the way a shop does for its signed-in customers. */
export function buyerTokenSigner(buyerSecret: string, expiresAt: number): (buyer: string) => string {
  const tokens = new Hs256(buyerSecret);
  return (buyer) => tokens.sign({ sub: buyer, exp: Math.ceil(expiresAt / 1000) });
}

/** Says who is asking, from a session of Flashgate's own, or a token of the shop. It needs no store. */
export class BuyerTokens {
  readonly #shopTokens: Hs256;
  readonly #sessions: Hs256;
  readonly #signOuts: SignOuts;
  readonly #log: Log;
  /** The causes are a few fixed sentences. Each is throttled apart, so that a common one does not hide a rare one. */
  readonly #logByCause = new Map<unknown, ReturnType<typeof throttled>>();
  readonly #jwks: Jwks | undefined;
  readonly #verified = new LRUCache<string, Identity>({
    maxSize: MAX_CACHED_TOKEN_CHARACTERS,
    sizeCalculation: (_identity, token) => token.length + CACHE_ENTRY_OVERHEAD,
  });

  constructor(keyrings: Keyrings, signOuts: SignOuts, jwks: JwksConfig | undefined, log: Log) {
    this.#signOuts = signOuts;
    this.#log = log;
    this.#shopTokens = new Hs256(...keyrings.buyerSecret);
    this.#sessions = new Hs256(...deriveKeys(keyrings.secret, 'sessions'));
    this.#jwks = jwks && new Jwks(jwks);
  }

  /** Gives a token for a built-in account or a simulated buyer. */
  startSession({ buyer, email, phone }: Pick<Identity, 'buyer' | 'email' | 'phone'>, now: number): SessionView {
    const exp = Math.floor((now + SESSION_MS) / 1000);
    return {
      token: SESSION_PREFIX + this.#sessions.sign({ sub: buyer, exp, at: now, email, phone }),
      buyer,
      expiresAt: formatTime(exp * 1000),
    };
  }

  /** A token's last use is not cached, because that would cost as much as checking it did. */
  identify(token: string, now: number, isLastUse: boolean): Identity | Refusal | Promise<Identity | Refusal> {
    const cached = this.#verified.size > 0 ? this.#verified.get(token) : undefined;
    if (cached) return now < cached.expiresAt ? this.#unlessEnded(cached) : EXPIRED;
    const isOwn = token.startsWith(SESSION_PREFIX);
    const claims = isOwn ? this.#sessions.verify(token.slice(SESSION_PREFIX.length)) : this.#shopTokens.verify(token);
    if (claims || isOwn || !this.#jwks) return this.#conclude(token, identityOf(claims, isOwn, now), !isLastUse);
    return this.#jwks.verify(token, now).then((check) => {
      const identity = 'fault' in check ? refuse('unauthenticated', check.fault) : identityOf(check.claims, false, now);
      return this.#conclude(token, identity, true);
    });
  }

  #conclude(token: string, identity: Identity | Refusal, isWorthCaching: boolean): Identity | Refusal {
    if (isRefusal(identity)) {
      this.#logRefusal(identity.detail);
      return identity;
    }
    if (isWorthCaching) this.#verified.set(token, identity);
    return this.#unlessEnded(identity);
  }

  #unlessEnded(identity: Identity): Identity | Refusal {
    return this.#signOuts.hasEnded(identity) ? SIGNED_OUT : identity;
  }

  #logRefusal(cause: string | undefined): void {
    const write = this.#logByCause.get(cause) ?? throttled(this.#log.warn.bind(this.#log));
    this.#logByCause.set(cause, write);
    write({ cause }, 'A buyer token was refused.');
  }
}

function identityOf(claims: Claims | undefined, isOwn: boolean, now: number): Identity | Refusal {
  if (!claims) return BAD_TOKEN;
  const { sub, exp, nbf } = claims;
  if (!isBuyerId(sub)) return refuse('unauthenticated', "The token's sub must be text of 1 to 128 characters.");
  if (!isOwn && (sub.startsWith(ACCOUNT_PREFIX) || sub.startsWith(REHEARSAL_PREFIX))) {
    return refuse('unauthenticated', "The token's sub begins like the ids that Flashgate keeps for itself.");
  }
  if (typeof exp !== 'number') return refuse('unauthenticated', 'The token needs a numeric exp.');
  if (now >= exp * 1000) return EXPIRED;
  if (Number(nbf) * 1000 > now + CLOCK_LEEWAY_MS)
    return refuse('unauthenticated', "The token is not valid yet. Check its issuer's clock.");
  const email = String(claims.email_verified) === 'false' ? undefined : readAddress(claims.email);
  return {
    buyer: sub,
    buyerTag: buyerTagOf(sub),
    expiresAt: exp * 1000,
    email,
    phone: isOwn ? (claims.phone as string | undefined) : undefined,
    signedInAt: isOwn ? Number(claims.at ?? 0) : undefined,
  };
}
