import { hash } from 'node:crypto';

export type Claims = Record<string, unknown>;

const BLOCK_BYTES = 64;
const DIGEST_BYTES = 32;
const MAX_TOKEN_LENGTH = 8192;
const encode = (value: object) => Buffer.from(JSON.stringify(value)).toString('base64url');
const USUAL_HEADER = encode({ alg: 'HS256', typ: 'JWT' });

/**
 * Signs and checks JWTs with HMAC-SHA-256 (RFC 2104). Every purchase checks one, so the HMAC is two one-
 * shot hashes over reused buffers. `createHmac` and a general JWT library took a fifth of the event loop.
 */
export class Hs256 {
  readonly #inner = Buffer.alloc(BLOCK_BYTES + MAX_TOKEN_LENGTH);
  readonly #outer = Buffer.alloc(BLOCK_BYTES + DIGEST_BYTES);

  readonly #also: Hs256 | undefined;

  /** Tokens are signed with `secret`. Those signed with `also` are accepted too. */
  constructor(secret: string, also?: string) {
    this.#also = also ? new Hs256(also) : undefined;
    const key = Buffer.byteLength(secret) > BLOCK_BYTES ? hash('sha256', secret, 'buffer') : Buffer.from(secret);
    for (let index = 0; index < BLOCK_BYTES; index++) {
      this.#inner[index] = (key[index] ?? 0) ^ 0x36;
      this.#outer[index] = (key[index] ?? 0) ^ 0x5c;
    }
  }

  sign(claims: Claims): string {
    const signed = `${USUAL_HEADER}.${encode(claims)}`;
    return `${signed}.${this.#signatureOf(signed)}`;
  }

  /** Gives the claims if the token is well formed and was signed with this key. The caller checks the expiry. */
  verify(token: string): Claims | undefined {
    const first = token.indexOf('.');
    const last = token.lastIndexOf('.');
    if (first === last || token.length > MAX_TOKEN_LENGTH) return undefined;
    if (!equalInConstantTime(this.#signatureOf(token.slice(0, last)), token.slice(last + 1)))
      return this.#also?.verify(token);
    const header = token.slice(0, first);
    if (header !== USUAL_HEADER && decodePart(header)?.alg !== 'HS256') return undefined;
    return decodePart(token.slice(first + 1, last));
  }

  #signatureOf(signed: string): string {
    const end = BLOCK_BYTES + this.#inner.write(signed, BLOCK_BYTES, 'latin1');
    this.#outer.write(hash('sha256', this.#inner.subarray(0, end), 'binary'), BLOCK_BYTES, 'latin1');
    return hash('sha256', this.#outer, 'base64url');
  }
}

function decodePart(part: string): Claims | undefined {
  try {
    return Object(JSON.parse(Buffer.from(part, 'base64url').toString()));
  } catch {
    return undefined;
  }
}

function equalInConstantTime(expected: string, given: string): boolean {
  let difference = expected.length ^ given.length;
  for (let index = 0; index < expected.length; index++)
    difference |= expected.charCodeAt(index) ^ given.charCodeAt(index);
  return difference === 0;
}
