import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Contact } from '../buyers/contact.ts';
import { contactOf } from '../buyers/contact.ts';
import type { Identity } from '../buyers/identity.ts';
import type { BuyerTokens } from '../buyers/tokens.ts';
import { orThrow, Refused, refuse } from '../contract/refusals.ts';
import type { Endpoint } from '../contract/rules.ts';
import type { Foundation } from '../feature/feature.ts';
import { hash32 } from '../platform/bloom.ts';
import type { Chance } from '../platform/chance.ts';
import type { Clock } from '../platform/clock.ts';
import { invariant } from '../platform/errors.ts';
import { MAX_RETRY_AFTER_SECONDS } from '../platform/http/load-shedder.ts';
import { bearerOf } from '../platform/http/request.ts';
import type { Sale } from '../sales/sale.ts';
import { Challenges } from './challenges.ts';
import { presaleCodes } from './codes/guard.ts';
import { requireKindOfBuyer, requireOpen, requireVerification } from './eligibility.ts';
import { slowGuessing } from './guessing.ts';
import { identify } from './identify.ts';
import { limitTraffic } from './limits/guard.ts';
import type { LimitStore } from './limits/limit.ts';
import type { Lists } from './lists/lists.ts';
import { type Passes, requirePass } from './passes.ts';
import type { Policies, Policy } from './policy.ts';
import type { AdmissionQueries } from './queries.ts';
import type { AdmissionRequest, AdmittedBuyer, Guard, Verdict } from './request.ts';
import { Suspects } from './suspects.ts';

export interface AdmissionParts extends Foundation {
  tokens: BuyerTokens;
  passes: Passes;
  policies: Policies;
  lists: Lists;
  queries: AdmissionQueries;
  limitStore: LimitStore;
  hasMail(): boolean;
  hasTexts: boolean;
}

/** Decides who may try to buy, by running a list of guards over each request. */
export class Admission {
  readonly #addressOf: AdmissionParts['addressOf'];
  readonly hasMail: () => boolean;
  readonly #hasTexts: boolean;
  readonly #clock: Clock;
  readonly challenges: Challenges;
  readonly codes: ReturnType<typeof presaleCodes>;
  readonly #policies: Policies;
  readonly #chance: Chance;
  readonly #shedder: Foundation['shedder'];
  readonly #limitTraffic: Guard;
  readonly #guards: Guard[];

  constructor(parts: AdmissionParts) {
    const { keyrings, tokens, passes, policies, lists, queries, shedder, limitStore, addressOf, hasMail, clock } =
      parts;
    const suspects = new Suspects(parts);
    this.#chance = parts.chance;
    this.#addressOf = addressOf;
    this.hasMail = hasMail;
    this.#hasTexts = parts.hasTexts;
    this.#clock = clock;
    this.challenges = new Challenges(keyrings.secret, limitStore, suspects);
    this.codes = presaleCodes(queries, limitStore, this.challenges, clock);
    this.#policies = policies;
    this.#shedder = shedder;
    this.#limitTraffic = limitTraffic(limitStore, suspects, clock);
    this.#guards = [
      ({ endpoint }) => (endpoint === 'orders' ? undefined : this.shed()),
      identify(tokens, passes),
      this.#limitTraffic,
      requireOpen,
      requirePass,
      requireKindOfBuyer,
      requireVerification,
      lists.guard,
      this.challenges.guard,
      slowGuessing(limitStore, this.challenges),
      // This guard is the last, so that a request which another refuses uses up no code.
      this.codes.guard,
    ];
  }

  /** Runs the guards in order; the first refusal ends the run. */
  admit(request: AdmissionRequest): Verdict | Promise<Verdict> {
    const policy = this.#policies.peek();
    return policy
      ? this.#run(request, policy, 0)
      : this.#policies.get().then((loaded) => this.#run(request, loaded, 0));
  }

  /** This is the first guard. It needs nothing from the request, so a purchase calls it before reading its body. */
  shed(): Verdict {
    if (!this.#shedder.mustShed()) return undefined;
    // The wait is random, because clients that were all told the same time would come back as one wave.
    return {
      ...refuse('overloaded'),
      retryAfterSeconds: 1 + Math.floor(this.#chance.fraction() * MAX_RETRY_AFTER_SECONDS),
    };
  }

  /**
   * Gives the buyer behind a request once every guard has let it through, and throws the refusal otherwise. One who
   * `isInside` already is not asked again for a challenge or a code, which are the last guards.
   */
  async admitBuyer(
    response: ServerResponse,
    endpoint: Endpoint,
    sale?: Sale,
    presaleCode?: string,
    isInside?: (identity: Identity) => Promise<boolean>,
  ): Promise<AdmittedBuyer> {
    const request = this.describe(response, endpoint, sale, undefined, presaleCode);
    const refusal = await this.admit(request);
    const isAskedOnce = refusal?.code === 'challenge_required' || refusal?.code === 'code_required';
    if (!(isAskedOnce && request.identity && (await isInside?.(request.identity)))) orThrow(refusal);
    invariant(request.identity, 'an admitted buyer is known');
    const { buyer, buyerTag, expiresAt, email, phone, signedInAt } = request.identity;
    return {
      buyer,
      buyerTag,
      expiresAt,
      email,
      phone,
      signedInAt,
      address: request.address,
      contact: this.contactOf(request),
    };
  }

  /** An address is kept only if messages may be sent to it. */
  contactOf({ identity, languages }: AdmissionRequest): Contact | null {
    const to = identity?.email ? this.hasMail() && identity.email : this.#hasTexts && identity?.phone;
    return to ? contactOf(to, languages) : null;
  }

  /** Public reads name no buyer and are cheaper to answer than to shed, so only the traffic rules apply. */
  admitAnyone(response: ServerResponse, sale?: Sale): Verdict | Promise<Verdict> {
    const run = (policy: Policy) =>
      policy.limits.reads.length > 0 ? this.#limitTraffic(this.describe(response, 'reads', sale), policy) : undefined;
    const policy = this.#policies.peek();
    return policy ? run(policy) : this.#policies.get().then(run);
  }

  /** Collects what the guards need to know of an HTTP request. */
  describe<OfSale extends Sale | undefined>(
    response: ServerResponse,
    endpoint: Endpoint,
    sale: OfSale,
    item?: AdmissionRequest['item'],
    presaleCode?: string,
  ): AdmissionRequest & { sale: OfSale } {
    const { req } = response;
    const simulated = sale?.rehearsal && endpoint !== 'accounts' && simulatedAddress(req, sale);
    return {
      endpoint,
      sale,
      item,
      credential: bearerOf(req),
      solution: req.headers['flashgate-challenge'] as string | undefined,
      presaleCode,
      address: simulated || this.#addressOf(req),
      languages: req.headers['accept-language'],
      now: this.#clock.now(),
      response,
      identity: undefined,
    };
  }

  /** Says whether audits, exports and sign-ups must give way to selling. */
  async isEssentialOnly(): Promise<boolean> {
    return this.#shedder.isUnderPressure() || (await this.#policies.get()).essentialOnly;
  }

  async refuseIfEssentialOnly(): Promise<void> {
    if (!(await this.isEssentialOnly())) return;
    throw new Refused({ ...refuse('overloaded', 'Only essential work is done just now.'), retryAfterSeconds: 10 });
  }

  #run(request: AdmissionRequest, policy: Policy, first: number): Verdict | Promise<Verdict> {
    for (let index = first; index < this.#guards.length; index++) {
      const verdict = (this.#guards[index] as Guard)(request, policy);
      if (verdict instanceof Promise)
        return verdict.then((refusal) => refusal ?? this.#run(request, policy, index + 1));
      if (verdict) return verdict;
    }
    return undefined;
  }
}

/** A rehearsal's buyers all come from one machine, so each names an address. These are kept apart from real ones. */
function simulatedAddress({ headers }: IncomingMessage, sale: Sale): string | undefined {
  const given = headers['flashgate-simulated-address'];
  return given && `${sale.id}/${hash32(String(given))}`;
}
