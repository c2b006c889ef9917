import { useEffect } from 'preact/hooks';
import { loginLinkOf } from '../../src/contract/wechat-login.ts';
import { sessionStore } from '../shared/storage.ts';

const STATE_KEY = 'wechatState';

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
