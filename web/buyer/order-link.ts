import { localStore } from '../shared/storage.ts';

export const isInWeChat = () => /MicroMessenger/i.test(navigator.userAgent);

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
