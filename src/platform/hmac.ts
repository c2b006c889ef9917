import { hash } from 'node:crypto';

const BLOCK_BYTES = 64;
const DIGEST_BYTES = 32;
export const MAX_SIGNED_LENGTH = 8192;

/**
 * Gives HMAC-SHA-256 (RFC 2104) for ASCII texts. Every purchase checks one, so it is two one-shot hashes over reused
 * buffers. `createHmac` and a general JWT library took a fifth of the event loop.
 */
export function hmacWith(secret: string, encoding: 'base64url' | 'hex'): (text: string) => string {
  const [inner, outer] = [Buffer.alloc(BLOCK_BYTES + MAX_SIGNED_LENGTH), Buffer.alloc(BLOCK_BYTES + DIGEST_BYTES)];
  const key = Buffer.byteLength(secret) > BLOCK_BYTES ? hash('sha256', secret, 'buffer') : Buffer.from(secret);
  for (let index = 0; index < BLOCK_BYTES; index++) {
    inner[index] = (key[index] ?? 0) ^ 0x36;
    outer[index] = (key[index] ?? 0) ^ 0x5c;
  }
  return (text) => {
    const end = BLOCK_BYTES + inner.write(text, BLOCK_BYTES, 'latin1');
    outer.write(hash('sha256', inner.subarray(0, end), 'binary'), BLOCK_BYTES, 'latin1');
    return hash('sha256', outer, encoding);
  };
}
