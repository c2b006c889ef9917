import { buyerTagOf } from '../buyers/buyer-tag.ts';
import type { Identity } from '../buyers/identity.ts';
import { BAD_TOKEN, type BuyerTokens } from '../buyers/tokens.ts';
import { isRefusal, type Refusal, refuse } from '../contract/refusals.ts';
import { isTrip, VISITOR_PREFIX } from '../contract/site-rules.ts';
import { PASS_PREFIX, type Passes } from './passes.ts';
import type { AdmissionRequest, Guard, Verdict } from './request.ts';

const NO_TOKEN = refuse('unauthenticated', 'Send "Authorization: Bearer <token>".');

function accept(request: AdmissionRequest, identity: Identity | Refusal): Verdict {
  if (isRefusal(identity)) return identity;
  request.identity = identity;
  return undefined;
}

/** Anyone can make a trip up, so only the traffic rules and the challenge make a site's places cost something. */
function visitorOf(credential: string): Identity | Refusal {
  if (!credential.startsWith(VISITOR_PREFIX) || !isTrip(credential.slice(VISITOR_PREFIX.length))) return BAD_TOKEN;
  const buyer = `flashgate-${credential}`;
  return { buyer, buyerTag: buyerTagOf(buyer), expiresAt: Infinity };
}

/** Finds out who is asking, from a pass or a token, and notes it in the request. */
export function identify(tokens: BuyerTokens, passes: Passes): Guard {
  return (request) => {
    const { credential, endpoint, now } = request;
    // Whoever signs up or logs in has no token yet, so the route has put the name that they typed in its place.
    if (endpoint === 'accounts') return undefined;
    if (!credential) return NO_TOKEN;
    if (request.sale?.site) return accept(request, visitorOf(credential));
    const isPurchase = endpoint === 'orders';
    if (isPurchase && credential.startsWith(PASS_PREFIX)) return accept(request, passes.read(credential) ?? BAD_TOKEN);
    // Most who join a line never need to ask again.
    const found = tokens.identify(credential, now, isPurchase || endpoint === 'room');
    return found instanceof Promise ? found.then((identity) => accept(request, identity)) : accept(request, found);
  };
}
