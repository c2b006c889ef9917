import type { JwksConfig } from '../runtime/config.ts';
import type { Log } from '../runtime/log.ts';
import type { Peers } from '../runtime/peers.ts';
import { MAX_RETRY_AFTER_SECONDS, type Pressure } from '../runtime/pressure.ts';
import type { Secrets } from '../runtime/secrets.ts';
import { Refused, refuse } from '../sale/refusals.ts';
import { refuseUnlessOpen } from '../sale/sale.ts';
import type { Attempt, Guard, Verdict } from './attempt.ts';
import { Challenges } from './challenges.ts';
import { slowGuessing } from './guessing.ts';
import { Identity, requireKindOfBuyer } from './identity.ts';
import { limitTraffic } from './limits/guard.ts';
import type { LimitStore } from './limits/limit.ts';
import type { Lists } from './lists.ts';
import { Passes, requirePass } from './passes.ts';
import type { Policies, Policy } from './policy.ts';
import { Suspects } from './suspects.ts';

export interface AdmissionParts {
  secrets: Secrets;
  jwks: JwksConfig | undefined;
  policies: Policies;
  lists: Lists;
  pressure: Pressure;
  limitStore: LimitStore;
  peers: Peers | undefined;
  log: Log;
}

const requireOpen: Guard = ({ door, sale, now }) => {
  const refusal = sale && door !== 'reads' && door !== 'accounts' ? refuseUnlessOpen(sale, now) : undefined;
  return door === 'room' && refusal?.code !== 'closed' ? undefined : refusal;
};

/** Decides who may try. */
export class Admission {
  readonly passes: Passes;
  readonly identity: Identity;
  readonly challenges: Challenges;
  readonly #policies: Policies;
  readonly #pressure: Pressure;
  readonly #limitTraffic: Guard;
  readonly #guards: Guard[];

  constructor({ secrets, jwks, policies, lists, pressure, limitStore, peers, log }: AdmissionParts) {
    const suspects = new Suspects(peers);
    this.passes = new Passes(secrets.secret);
    this.identity = new Identity(secrets, this.passes, jwks, log);
    this.challenges = new Challenges(secrets.secret, limitStore, suspects);
    this.#policies = policies;
    this.#pressure = pressure;
    this.#limitTraffic = limitTraffic(limitStore, suspects);
    this.#guards = [
      ({ door, now }) => (door === 'orders' ? undefined : this.shed(now)),
      this.identity.guard,
      this.#limitTraffic,
      requireOpen,
      requirePass,
      requireKindOfBuyer,
      lists.guard,
      this.challenges.guard,
      slowGuessing(limitStore, this.challenges),
    ];
  }

  /** Runs the guards in order; the first refusal ends the run. */
  admit(attempt: Attempt): Verdict | Promise<Verdict> {
    const policy = this.#policies.peek();
    return policy
      ? this.#run(attempt, policy, 0)
      : this.#policies.get().then((loaded) => this.#run(attempt, loaded, 0));
  }

  /** The first guard. It needs nothing of the request, so a purchase asks it before reading its body. */
  shed(now: number): Verdict {
    if (!this.#pressure.mustShed(now)) return undefined;
    // Told the same time, all who were shed would come back as one wave, after an idle second.
    return { code: 'overloaded', retryAfterSeconds: 1 + Math.floor(Math.random() * MAX_RETRY_AFTER_SECONDS) };
  }

  /** Public reads name no buyer and are cheaper to answer than to shed, so only the rules apply. */
  admitAnyone(attempt: () => Attempt): Verdict | Promise<Verdict> {
    const run = (policy: Policy) =>
      policy.limits.reads.length > 0 ? this.#limitTraffic(attempt(), policy) : undefined;
    const policy = this.#policies.peek();
    return policy ? run(policy) : this.#policies.get().then(run);
  }

  /** Whether statistics, exports and sign-ups must give way. */
  async isEssentialOnly(now: number): Promise<boolean> {
    return this.#pressure.isHigh(now) || (await this.#policies.get()).essentialOnly;
  }

  async refuseIfEssentialOnly(now: number): Promise<void> {
    if (!(await this.isEssentialOnly(now))) return;
    throw new Refused({ ...refuse('overloaded', 'Only essential work is done just now.'), retryAfterSeconds: 10 });
  }

  #run(attempt: Attempt, policy: Policy, first: number): Verdict | Promise<Verdict> {
    for (let index = first; index < this.#guards.length; index++) {
      const verdict = (this.#guards[index] as Guard)(attempt, policy);
      if (verdict instanceof Promise)
        return verdict.then((refusal) => refusal ?? this.#run(attempt, policy, index + 1));
      if (verdict) return verdict;
    }
    return undefined;
  }
}
