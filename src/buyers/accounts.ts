import { hash, randomBytes, type ScryptOptions, scrypt, timingSafeEqual } from 'node:crypto';
import { promisify } from 'node:util';
import { BulkheadRejectedError, bulkhead } from 'cockatiel';
import { type Refusal, refuse } from '../contract/refusals.ts';
import { Overload } from '../platform/errors.ts';
import type { BuyerQueries } from './queries.ts';

/** This is one of OWASP's settings for scrypt, and takes 16 MB. Each hash records the cost that it was made with. */
const COST = { N: 2 ** 14, r: 8, p: 5 };
const KEY_BYTES = 32;
/** Hashing two passwords at once leaves libuv's other threads free for DNS and files. */
const HASHING = { atOnce: 2, waiting: 64 };
const NOBODY = `${Object.values(COST).join('$')}$salt$`;

const derive = promisify<string, string, number, ScryptOptions, Buffer>(scrypt);

/** Keeps names and passwords for a seller who has no shop to sign buyers in. */
export class Accounts {
  readonly #queries: BuyerQueries;
  readonly #hashing = bulkhead(HASHING.atOnce, HASHING.waiting);

  constructor(queries: BuyerQueries) {
    this.#queries = queries;
  }

  async signUp(buyer: string, password: string, now: number): Promise<Refusal | undefined> {
    const salt = randomBytes(16).toString('base64url');
    const passwordHash = [
      ...Object.values(COST),
      salt,
      (await this.#hash(password, salt, COST)).toString('base64url'),
    ].join('$');
    const account = { nameHash: hash('sha256', buyer), name: buyer, passwordHash, createdAt: now };
    return (await this.#queries.createAccount(account)) ? undefined : refuse('name_taken');
  }

  /** An unknown name takes as long as a wrong password. */
  async logIn(buyer: string, password: string): Promise<Refusal | undefined> {
    const [N, r, p, salt = '', key = ''] = (
      (await this.#queries.readPasswordHash(hash('sha256', buyer))) ?? NOBODY
    ).split('$');
    const given = await this.#hash(password, salt, { N: Number(N), r: Number(r), p: Number(p) });
    return key && timingSafeEqual(given, Buffer.from(key, 'base64url'))
      ? undefined
      : refuse('unauthenticated', 'The name or the password is wrong.');
  }

  #hash(password: string, salt: string, cost: ScryptOptions): Promise<Buffer> {
    return this.#hashing
      .execute(() => derive(password.normalize('NFKC'), salt, KEY_BYTES, cost))
      .catch((error) =>
        Promise.reject(error instanceof BulkheadRejectedError ? new Overload('Too many log-ins are waiting.') : error),
      );
  }
}
