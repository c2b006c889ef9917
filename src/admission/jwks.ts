import { createPublicKey, type JsonWebKey } from 'node:crypto';
import { createVerifier } from 'fast-jwt';
import type { JwksConfig } from '../runtime/config.ts';
import { messageOf, Outage } from '../runtime/errors.ts';
import { type Claims, decodePart } from './hs256.ts';

const FETCH_TIMEOUT_MS = 5000;
const FRESH_FOR_MS = 600_000;
/** However many tokens name an unknown key, the shop is asked no more often than this. */
const ASK_AGAIN_AFTER_MS = 5000;
const MAX_KEYS = 50;

type Key = { id: unknown; verify(token: string): Claims };

/** Checks tokens against the shop's published keys. Keys that were fetched stay in use while the shop is away. */
export class Jwks {
  readonly #config: JwksConfig;
  #keys: Key[] = [];
  #fetching: Promise<void> = Promise.resolve();
  #askedAt = -Infinity;

  constructor(config: JwksConfig) {
    this.#config = config;
  }

  /** The claims, if signature, issuer and audience hold. Expiry is for the caller to check. */
  async verify(token: string, now: number): Promise<Claims | undefined> {
    const keyId = decodePart(token.slice(0, token.indexOf('.')))?.kid;
    const candidates = () => this.#keys.filter(({ id }) => keyId === undefined || id === keyId);
    const isKnown = candidates().length > 0;
    if (now - this.#askedAt >= (isKnown ? FRESH_FOR_MS : ASK_AGAIN_AFTER_MS)) {
      this.#askedAt = now;
      this.#fetching = this.#fetch();
      this.#fetching.catch(() => {});
    }
    if (!isKnown) await this.#fetching;
    for (const { verify } of candidates()) {
      try {
        return verify(token);
      } catch {
        // Another key may fit a token that names none.
      }
    }
    return undefined;
  }

  async #fetch(): Promise<void> {
    const { url, issuer, audience } = this.#config;
    try {
      const response = await fetch(url, { signal: AbortSignal.timeout(FETCH_TIMEOUT_MS) });
      if (!response.ok) throw new Error(`HTTP ${response.status}`);
      const { keys } = (await response.json()) as { keys: JsonWebKey[] };
      const usable = keys.filter(({ kty, use, crv }) => kty !== 'oct' && use !== 'enc' && !crv?.startsWith('X'));
      this.#keys = usable.slice(0, MAX_KEYS).map((jwk) => ({
        id: jwk.kid,
        verify: createVerifier({
          key: createPublicKey({ key: jwk, format: 'jwk' }).export({ type: 'spki', format: 'pem' }),
          allowedIss: issuer,
          allowedAud: audience,
          requiredClaims: ['iss', 'aud'],
          ignoreExpiration: true,
          ignoreNotBefore: true,
        }),
      }));
    } catch (error) {
      throw new Outage(`FLASHGATE_JWKS_URL cannot be read: ${messageOf(error)}`);
    }
  }
}
