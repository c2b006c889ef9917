import { ACCOUNT_PREFIX, REHEARSAL_PREFIX } from '../contract/buyer-ids.ts';
import { refuse } from '../contract/refusals.ts';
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
  if (!sale || !identity || endpoint === 'reads') return undefined;
  if (!sale.accounts && identity.buyer.startsWith(ACCOUNT_PREFIX))
    return refuse('not_eligible', 'This sale does not take built-in accounts.');
  if (identity.buyer.startsWith(REHEARSAL_PREFIX) === (sale.rehearsal ?? false)) return undefined;
  return refuse('not_eligible', 'A rehearsal is for simulated buyers, and they buy nowhere else.');
};

export const requireVerifiedEmail: Guard = (request) => {
  const { sale, identity } = request;
  return sale && needsVerifiedEmail(sale) && isEntryPoint(request) && !identity?.email
    ? refuse('verification_required')
    : undefined;
};
