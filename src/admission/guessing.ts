import { onOutage } from '../platform/errors.ts';
import type { Challenges } from './challenges.ts';
import { type LimitStore, limitOf } from './limits/limit.ts';
import type { AdmissionRequest, Guard } from './request.ts';

const FREE_TRIES = [
  limitOf({
    name: 'guessing',
    on: 'accounts',
    per: 'buyer',
    algorithm: 'sliding_window',
    limit: 20,
    windowSeconds: 60,
  }),
];

/**
 * The traffic rules count the tries at a name from each address apart, so that a stranger cannot lock its owner out.
 * When many addresses together try one name often, each further try costs a challenge, which the owner can still pay.
 */
export function slowGuessing(store: LimitStore, challenges: Challenges): Guard {
  async function check(request: AdmissionRequest) {
    const claim = { subjects: [request.identity?.buyerTag ?? ''], now: request.now, since: 0 };
    const decision = await Promise.resolve(store.take(FREE_TRIES, claim)).catch(onOutage(undefined));
    return decision?.refusedBy === undefined ? undefined : challenges.demand(request);
  }
  return (request) => (request.endpoint === 'accounts' ? check(request) : undefined);
}
