import { useEffect, useState } from 'preact/hooks';
import type { BuyerClient } from '../../src/client/buyer.ts';
import { ACCOUNT_PREFIX } from '../../src/contract/buyer-ids.ts';
import type { PublicSale } from '../../src/contract/sale-document.ts';
import { localStore, sessionStore } from '../shared/storage.ts';
import type { TokenClaims, TokenKind } from './token.ts';
import {
  buyerClient,
  claimsOf,
  JUST_HANDED_OVER,
  keepToken,
  kindKeyOf,
  takeTokenFromAddress,
  tokenKeyOf,
} from './token.ts';

export interface SignedIn extends TokenClaims {
  state: 'signed_in';
  client: BuyerClient;
}

/** `unknown` lasts until the script has run, because the page is the same bytes for everyone. */
export type Session = SignedIn | { state: 'unknown' | 'signed_out' | 'ran_out' | 'refused' };

export interface SessionControls {
  session: Session;
  /** Signs in with a token, or out without one, in every tab. */
  use(token: string | undefined): void;
  /** Call this with the server's verdict on the token. */
  noteVerdict(isAccepted: boolean): void;
}

export function useSession(sale: PublicSale, url: string, now: number | undefined): SessionControls {
  const [session, setSession] = useState<Session>({ state: 'unknown' });

  const tokenOf = (kind: TokenKind) => localStore.get<string>(tokenKeyOf(url, kind));

  function kindInUse(): TokenKind {
    if (!sale.accounts) return 'token';
    return localStore.get<TokenKind>(kindKeyOf(sale.id)) ?? (tokenOf('account') ? 'account' : 'token');
  }

  function follow() {
    const token = tokenOf(kindInUse());
    const claims = token ? claimsOf(token) : undefined;
    if (token && !claims) return end('refused');
    if (!claims || (!sale.accounts && claims.buyer.startsWith(ACCOUNT_PREFIX)))
      return setSession({ state: 'signed_out' });
    localStore.set(kindKeyOf(sale.id), kindInUse());
    setSession({ state: 'signed_in', ...claims, client: buyerClient(url, sale.id, token) });
  }

  function end(state: 'ran_out' | 'refused') {
    localStore.set(tokenKeyOf(url, kindInUse()), undefined);
    sessionStore.set(JUST_HANDED_OVER, undefined);
    setSession({ state });
  }

  function noteVerdict(isAccepted: boolean) {
    if (isAccepted) sessionStore.set(JUST_HANDED_OVER, undefined);
    else end(sessionStore.get(JUST_HANDED_OVER) ? 'refused' : 'ran_out');
  }

  useEffect(() => {
    // The address may have got a token between the first render and this effect.
    const followAddress = () => takeTokenFromAddress(url, sale.id) || follow();
    followAddress();
    const concernsThis = (key: string | null) => key === null || key.endsWith(tokenKeyOf(url, kindInUse()));
    addEventListener('storage', ({ key }) => concernsThis(key) && follow());
    addEventListener('hashchange', followAddress);
  }, []);

  const hasRunOut = session.state === 'signed_in' && (now ?? 0) >= session.expiresAt;
  useEffect(() => {
    if (hasRunOut) noteVerdict(false);
  }, [hasRunOut]);

  return {
    session,
    noteVerdict,
    use(token) {
      const isLeavingAnAccount = !token && session.state === 'signed_in' && session.buyer.startsWith(ACCOUNT_PREFIX);
      // The page signs out at once, and goes on trying to tell the server for as long as it is open.
      if (isLeavingAnAccount) session.client.signOut().catch(() => {});
      if (token) keepToken(url, sale.id, token);
      else localStore.set(tokenKeyOf(url, kindInUse()), undefined);
      follow();
    },
  };
}
