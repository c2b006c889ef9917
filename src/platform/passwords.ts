import { randomBytes, type ScryptOptions, scrypt, timingSafeEqual } from 'node:crypto';
import { promisify } from 'node:util';
import { BulkheadRejectedError, bulkhead } from 'cockatiel';
import { Overload } from './errors.ts';

/** This is one of OWASP's settings for scrypt, and takes 16 MB. Each hash records the cost that it was made with. */
const COST = { N: 2 ** 14, r: 8, p: 5 };
const KEY_BYTES = 32;
/** Hashing two passwords at once leaves libuv's other threads free for DNS and files. */
const HASHING = { atOnce: 2, waiting: 64 };
const NOBODY = `${Object.values(COST).join('$')}$salt$`;

const derive = promisify<string, string, number, ScryptOptions, Buffer>(scrypt);

const hashing = bulkhead(HASHING.atOnce, HASHING.waiting);

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString('base64url');
  return [...Object.values(COST), salt, (await keyOf(password, salt, COST)).toString('base64url')].join('$');
}

/** A missing hash takes as long as a wrong password. */
export async function isPassword(password: string, passwordHash: string | undefined): Promise<boolean> {
  const [N, r, p, salt = '', key = ''] = (passwordHash || NOBODY).split('$');
  const given = await keyOf(password, salt, { N: Number(N), r: Number(r), p: Number(p) });
  return key !== '' && timingSafeEqual(given, Buffer.from(key, 'base64url'));
}

function keyOf(password: string, salt: string, cost: ScryptOptions): Promise<Buffer> {
  return hashing
    .execute(() => derive(password.normalize('NFKC'), salt, KEY_BYTES, cost))
    .catch((error) =>
      Promise.reject(error instanceof BulkheadRejectedError ? new Overload('Too many log-ins are waiting.') : error),
    );
}
