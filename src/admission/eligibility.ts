import { ACCOUNT_PREFIX, REHEARSAL_PREFIX } from '../contract/buyer-ids.ts';
import { refuse } from '../contract/refusals.ts';
import { wayOf } from '../contract/sign-in-ways.ts';
import { needsVerifiedEmail, refuseUnlessOpen } from '../sales/sale.ts';
import type { Guard } from './request.ts';
import { isEntryPoint } from './request.ts';

/** A room can be joined before the opening and during a pause. Reading and signing in are always possible. */
export const requireOpen: Guard = ({ endpoint, sale, now }) => {
  const refusal = sale && endpoint !== 'reads' && endpoint !== 'accounts' ? refuseUnlessOpen(sale, now) : undefined;
  return endpoint === 'room' && refusal?.code !== 'closed' ? undefined : refusal;
};

/** Built-in accounts buy only where the sale says so, and simulated buyers are the only ones in a rehearsal. */
export const requireKindOfBuyer: Guard = ({ endpoint, sale, identity }) => {
  if (!sale || sale.site || !identity || endpoint === 'reads') return undefined;
  if (!sale.accounts && identity.buyer.startsWith(ACCOUNT_PREFIX))
    return refuse('not_eligible', 'This sale does not take built-in accounts.');
  if (identity.buyer.startsWith(REHEARSAL_PREFIX) === (sale.rehearsal ?? false)) return undefined;
  return refuse('not_eligible', 'A rehearsal is for simulated buyers, and they buy nowhere else.');
};

export const requireVerification: Guard = (request) => {
  const { sale, identity } = request;
  if (!sale || !identity || !isEntryPoint(request)) return undefined;
  if (needsVerifiedEmail(sale) && !identity.email) return refuse('verification_required');
  if (
    !sale.signInWith ||
    !identity.buyer.startsWith(ACCOUNT_PREFIX) ||
    sale.signInWith.some((way) => way === wayOf(identity))
  )
    return undefined;
  return refuse('verification_required', `Sign in with ${sale.signInWith.join(' or ')}.`);
};
