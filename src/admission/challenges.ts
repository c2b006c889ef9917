import { type Challenge, createChallenge, verifySolution } from 'altcha-lib';
import { deriveKey as pbkdf2 } from 'altcha-lib/algorithms/pbkdf2';
import { refuse } from '../contract/refusals.ts';
import type { Keyring } from '../platform/secrets.ts';
import { deriveKeys } from '../platform/secrets.ts';
import type { Sale } from '../sales/sale.ts';
import { type LimitStore, limitOf } from './limits/limit.ts';
import { type AdmissionRequest, type Guard, isEntryPoint, type Verdict } from './request.ts';
import type { Suspects } from './suspects.ts';

const LIFETIME_SECONDS = 300;
/** A solution takes about 4,096 tries of 250 rounds, which is a second or two on a phone. Checking it takes one try. */
const WORK = { algorithm: 'PBKDF2/SHA-256', cost: 250, keyPrefix: '000', deriveKey: pbkdf2 };
const ONCE = [
  limitOf({
    name: 'challenge',
    on: 'passes',
    per: 'buyer',
    algorithm: 'fixed_window',
    limit: 1,
    windowSeconds: LIFETIME_SECONDS,
  }),
];

const MISSING = refuse('challenge_required', 'Solve a challenge, and send it as Flashgate-Challenge.');
const WRONG = refuse('challenge_required', 'The challenge is unsolved, expired, used, or for another buyer or sale.');

/**
 * Issues and checks ALTCHA proofs of work, each bound to a buyer and a sale. While Redis is away a solution gets 503,
 * because it might otherwise be used twice.
 */
export class Challenges {
  readonly #keys: Keyring;
  readonly #uses: LimitStore;
  readonly #suspects: Suspects;
  /** Two guards may demand a solution of one request, and the second must not find it used. */
  readonly #solved = new WeakSet<AdmissionRequest>();

  constructor(secret: Keyring, uses: LimitStore, suspects: Suspects) {
    this.#keys = deriveKeys(secret, 'challenges');
    this.#uses = uses;
    this.#suspects = suspects;
  }

  issue(sale: Sale, buyerTag: string, now: number): Promise<Challenge> {
    const expiresAt = new Date(now + LIFETIME_SECONDS * 1000);
    return createChallenge({
      ...WORK,
      data: { sale: sale.id, buyer: buyerTag },
      expiresAt,
      hmacSignatureSecret: this.#keys[0],
    });
  }

  readonly guard: Guard = (request) => {
    const { sale, identity, address, now } = request;
    if (!sale || !identity || sale.challenge === 'never' || !isEntryPoint(request)) return undefined;
    if (sale.challenge === 'suspicious' && !this.#suspects.observe(address, identity.buyerTag, now)) return undefined;
    return this.demand(request);
  };

  /** Lets the request go on only with a solution that has not been used. */
  demand(request: AdmissionRequest): Verdict | Promise<Verdict> {
    if (this.#solved.has(request)) return undefined;
    return request.solution ? this.#check(request, request.solution) : MISSING;
  }

  async #check(request: AdmissionRequest, payload: string): Promise<Verdict> {
    const nonce = await this.#nonceIfSolved(request, payload).catch(() => undefined);
    if (!nonce) return WRONG;
    const { refusedBy } = await this.#uses.take(ONCE, { subjects: [nonce], now: request.now, since: 0 });
    if (refusedBy !== undefined) return WRONG;
    this.#solved.add(request);
    return undefined;
  }

  async #nonceIfSolved({ sale, identity }: AdmissionRequest, payload: string): Promise<string | undefined> {
    const { challenge, solution } = JSON.parse(Buffer.from(payload, 'base64').toString());
    const { data, nonce, keyPrefix } = (challenge as Challenge).parameters;
    if (data?.sale !== sale?.id || data?.buyer !== identity?.buyerTag || !solution.derivedKey.startsWith(keyPrefix))
      return undefined;
    for (const hmacSignatureSecret of this.#keys) {
      if ((await verifySolution({ challenge, solution, deriveKey: pbkdf2, hmacSignatureSecret })).verified)
        return nonce;
    }
    return undefined;
  }
}
