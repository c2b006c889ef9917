import { useEffect } from 'preact/hooks';
import { loginLinkOf } from '../../src/contract/wechat-login.ts';
import { localStore, sessionStore } from '../shared/storage.ts';

const STATE_KEY = 'wechatState';

export const isInWeChat = () => /MicroMessenger/i.test(navigator.userAgent);

export function goToWeChatLogin(loginUrl: string): void {
  const state = crypto.getRandomValues(new Uint32Array(3)).join('');
  sessionStore.set(STATE_KEY, state);
  location.assign(loginLinkOf(loginUrl, location.origin + location.pathname, state));
}

/** Takes WeChat's code once, and only in the browser that set out, so that a shared link signs nobody in. */
export function useWeChatCode(take: (code: string) => unknown): void {
  useEffect(() => {
    const query = new URLSearchParams(location.search);
    const [code, state] = [query.get('code'), query.get('state')];
    if (!code || state !== sessionStore.get(STATE_KEY)) return;
    sessionStore.set(STATE_KEY, undefined);
    take(code);
  }, []);
}

/** WeChat's menu opens the address that the page was loaded from in a browser, so the page is loaded again with the link in it. */
export function loadWithOrderLink(token: string): void {
  location.replace(`${location.pathname}?via=${Date.now()}#order=${token}`);
}

export const orderLinkInAddress = () => new URLSearchParams(location.hash.slice(1)).get('order');

/** Gives the link to an order that this browser was handed by WeChat. It is kept for the way back from paying. */
export function keptOrderLink(saleId: string): string | undefined {
  const handed = !isInWeChat() && orderLinkInAddress();
  if (handed) {
    localStore.set(`${saleId}:link`, handed);
    history.replaceState(null, '', location.pathname);
  }
  return localStore.get<string>(`${saleId}:link`);
}
