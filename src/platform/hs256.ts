import { equalInConstantTime } from '../contract/same-text.ts';
import { hmacWith, MAX_SIGNED_LENGTH } from './hmac.ts';

export type Claims = Record<string, unknown>;

const encode = (value: object) => Buffer.from(JSON.stringify(value)).toString('base64url');
const USUAL_HEADER = encode({ alg: 'HS256', typ: 'JWT' });

/** Signs and checks JWTs with HMAC-SHA-256. */
export class Hs256 {
  readonly #signatureOf: (signed: string) => string;
  readonly #also: Hs256 | undefined;

  /** Tokens are signed with `secret`. Those signed with `also` are accepted too. */
  constructor(secret: string, also?: string) {
    this.#also = also ? new Hs256(also) : undefined;
    this.#signatureOf = hmacWith(secret, 'base64url');
  }

  sign(claims: Claims): string {
    const signed = `${USUAL_HEADER}.${encode(claims)}`;
    return `${signed}.${this.#signatureOf(signed)}`;
  }

  /** Gives the claims if the token is well formed and was signed with this key. The caller checks the expiry. */
  verify(token: string): Claims | undefined {
    const first = token.indexOf('.');
    const last = token.lastIndexOf('.');
    if (first === last || token.length > MAX_SIGNED_LENGTH) return undefined;
    if (!equalInConstantTime(this.#signatureOf(token.slice(0, last)), token.slice(last + 1)))
      return this.#also?.verify(token);
    const header = token.slice(0, first);
    if (header !== USUAL_HEADER && decodePart(header)?.alg !== 'HS256') return undefined;
    return decodePart(token.slice(first + 1, last));
  }
}

function decodePart(part: string): Claims | undefined {
  try {
    return Object(JSON.parse(Buffer.from(part, 'base64url').toString()));
  } catch {
    return undefined;
  }
}
