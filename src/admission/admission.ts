import type { Secrets } from '../runtime/secrets.ts';
import { refuseUnlessOpen } from '../sale/sale.ts';
import type { Attempt, Guard, Verdict } from './attempt.ts';
import { identify } from './identity.ts';
import { Passes, requirePass } from './passes.ts';

const requireOpen: Guard = ({ door, sale, now }) =>
  sale && door !== 'reads' ? refuseUnlessOpen(sale, now) : undefined;

/** Decides who may try. */
export class Admission {
  readonly passes: Passes;
  readonly #guards: Guard[];

  constructor(secrets: Secrets) {
    this.passes = new Passes(secrets.secret);
    this.#guards = [identify(secrets.buyerSecret, this.passes), requireOpen, requirePass];
  }

  /** Runs the guards in order; the first refusal ends the run. */
  async admit(attempt: Attempt): Promise<Verdict> {
    for (const guard of this.#guards) {
      const answer = guard(attempt);
      const verdict = answer instanceof Promise ? await answer : answer;
      if (verdict) return verdict;
    }
    return undefined;
  }
}
