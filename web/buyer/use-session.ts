import { useEffect, useState } from 'preact/hooks';
import { BuyerClient } from '../../src/client/buyer.ts';
import type { PublicSale } from '../../src/client/index.ts';
import { refusalCodeOf } from '../../src/client/retry.ts';
import { localStore, sessionStore } from '../shared/storage.ts';

export interface SignedIn {
  buyer: string;
  client: BuyerClient;
}

export interface Session {
  /** This is undefined while the token is being checked, and null if there is no valid one. */
  signedIn: SignedIn | null | undefined;
  /** The shop has just handed over a token that Flashgate does not accept. */
  wasRefused: boolean;
  use(token: string | undefined): void;
}

export function loginAddress(loginUrl: string): string {
  const address = new URL(loginUrl);
  address.searchParams.set('return', location.href.replace(/#.*/, ''));
  return address.href;
}

export function useSession(sale: PublicSale, url: string): Session {
  const [signedIn, setSignedIn] = useState<Session['signedIn']>();
  const [wasRefused, setRefused] = useState(false);
  const key = `${sale.id}:token`;

  async function use(token: string | undefined) {
    localStore.set(key, token);
    if (!token) return setSignedIn(null);
    const client = new BuyerClient({ url, sale: sale.id, token });
    try {
      setSignedIn({ buyer: (await client.me({ patienceMs: Infinity })).buyer, client });
      sessionStore.set(key, undefined);
    } catch (error) {
      if (refusalCodeOf(error) === 'unauthenticated') localStore.set(key, undefined);
      setSignedIn(null);
    }
  }

  useEffect(() => {
    async function start() {
      const given = new URLSearchParams(location.hash.slice(1)).get('token');
      // The token leaves the address bar, so that sharing the page does not share it.
      if (given) history.replaceState(null, '', location.href.replace(/#.*/, ''));
      await use(given ?? localStore.get<string>(key));
      setRefused(Boolean(given) && !localStore.get(key));
      // A visitor is sent to the shop only once, so that one who comes back without signing in can still look.
      if (given || localStore.get(key) || !sale.loginUrl || sale.accounts || sessionStore.get(key)) return;
      sessionStore.set(key, 'asked');
      location.assign(loginAddress(sale.loginUrl));
    }
    addEventListener('hashchange', start);
    void start();
  }, []);

  return { signedIn, wasRefused: wasRefused && !signedIn, use };
}
