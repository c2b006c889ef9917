import { BuyerClient } from '../../src/client/buyer.ts';
import { ACCOUNT_PREFIX } from '../../src/contract/buyer-ids.ts';
import { localStore, sessionStore } from '../shared/storage.ts';

/** A browser keeps one sign-in of each kind for a Flashgate, and each sale remembers which kind it is used with. */
export type TokenKind = 'token' | 'account';
export const tokenKeyOf = (apiUrl: string, kind: TokenKind) => `${kind}:${new URL(apiUrl).host}`;
export const kindKeyOf = (saleId: string) => `${saleId}:signedInWith`;
const kindOf = (token: string): TokenKind => (claimsOf(token)?.buyer.startsWith(ACCOUNT_PREFIX) ? 'account' : 'token');

/** Returns false if the token is kept only in memory. */
export function keepToken(apiUrl: string, saleId: string, token: string): boolean {
  localStore.set(kindKeyOf(saleId), kindOf(token));
  return localStore.set(tokenKeyOf(apiUrl, kindOf(token)), token);
}

/** This marks a token that has only just come from the shop, so that its refusal can be told from its running out. */
export const JUST_HANDED_OVER = 'handedOver';

export interface TokenClaims {
  buyer: string;
  expiresAt: number;
  email: string | undefined;
  phone?: string | undefined;
}

/** Reads a token without checking it. The server does that, with the first request. */
export function claimsOf(token: string): TokenClaims | undefined {
  try {
    const base64 = (token.split('.')[1] ?? '').replace(/-/g, '+').replace(/_/g, '/');
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    const { sub, exp, email, phone, email_verified: isVerified } = JSON.parse(new TextDecoder().decode(bytes));
    const ownPhone = String(sub).startsWith(ACCOUNT_PREFIX) ? phone : undefined;
    return {
      buyer: String(sub),
      expiresAt: exp * 1000,
      phone: ownPhone,
      email: String(isVerified) === 'false' ? undefined : email,
    };
  } catch {
    return undefined;
  }
}

/**
 * Takes a token out of the address, so that sharing the page does not share it. Returns true if the page is being
 * loaded again for that: WeChat on iOS is reported to share the address that a page was loaded from.
 */
export function takeTokenFromAddress(apiUrl: string, saleId: string): boolean {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (!token) return false;
  const address = location.href.replace(/#.*/, '');
  sessionStore.set(JUST_HANDED_OVER, true);
  const outlivesThePage = keepToken(apiUrl, saleId, token);
  if (outlivesThePage) location.replace(address);
  else history.replaceState(null, '', address);
  return outlivesThePage;
}

export function loginAddress(loginUrl: string): string {
  const address = new URL(loginUrl);
  address.searchParams.set('return', location.href.replace(/#.*/, ''));
  return address.href;
}

/** Mail to the buyer is in the language that the page has at the moment of their request. */
export const buyerClient = (url: string, sale: string, token?: string) =>
  new BuyerClient({ url, sale, token, language: () => document.documentElement.lang });
