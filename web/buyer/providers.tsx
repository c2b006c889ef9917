import { useEffect, useState } from 'preact/hooks';
import type { BuyerClient } from '../../src/client/buyer.ts';
import { type ProviderName, SHOP } from '../../src/contract/own-checkout.ts';
import type { PublicSale } from '../../src/contract/sale-document.ts';
import type { OrderView } from '../../src/contract/views.ts';
import { sessionStore } from '../shared/storage.ts';
import { Complaint, useSubmission } from './forms.tsx';
import { isInWeChat, loadWithOrderLink, orderLinkInAddress } from './order-link.ts';
import { claimsOf } from './token.ts';
import { useWords } from './words.ts';

const CAUSES = { wrong_state: 'cannot_pay', unavailable: 'provider_away' } as const;
/** When all winners pay at once, a start may have to wait for its provider's limit. */
const PATIENCE_MS = 20_000;
/** A shop takes its winners one at a time, and their holds last while they ask. */
const PATIENCE_WITH_SHOP_MS = 3_600_000;

declare const WeixinJSBridge: { invoke(action: string, parameters: object, onEnd: () => void): void } | undefined;

export interface PayingProps {
  order: OrderView;
  sale: PublicSale;
  client: BuyerClient;
}

/** Whatever a provider's page says on the way back, only the order's state counts. */
export function Providers({ order, sale: { payWith = [] }, client }: PayingProps) {
  const words = useWords();
  const request = useSubmission(CAUSES);
  const [qrCode, setQrCode] = useState<string>();

  const pay = (provider: ProviderName, wechatCode?: string) =>
    request.run(async () => {
      const { url, isQrCode, jsapi } = await client.pay(
        order.id,
        { provider, wechatCode, returnUrl: location.origin + location.pathname },
        { patienceMs: provider === SHOP ? PATIENCE_WITH_SHOP_MS : PATIENCE_MS },
      );
      // Only WeChat Pay on a desktop needs the QR library, so it is loaded on demand.
      if (isQrCode) setQrCode((await import('../shared/qr-code.ts')).qrCodeOf(url));
      else if (jsapi) payInWeChat(jsapi);
      else location.assign(url);
    });

  useEffect(() => {
    const query = new URLSearchParams(location.search);
    const code = query.get('code');
    if (query.get('pay') !== order.id || !code || sessionStore.get('usedWeChatCode') === code) return;
    // The address is left as it is, because WeChat checks it against the one that the page was loaded from.
    sessionStore.set('usedWeChatCode', code);
    void pay('wechat', code);
  }, []);

  const isFree = Number(order.total) === 0;
  const mustLeaveWeChat = (provider: ProviderName) => provider === 'alipay' && !isFree && isInWeChat();
  const isReadyToLeave = isInWeChat() && claimsOf(orderLinkInAddress() ?? '')?.buyer === order.id;
  const prepareToLeave = () => request.run(async () => loadWithOrderLink(await client.linkTo(order.id)));
  return (
    <>
      {qrCode && (
        <figure class="qr-code" role="status">
          <img src={qrCode} alt="" />
          <figcaption>{words.scanToPay}</figcaption>
        </figure>
      )}
      {(isFree ? payWith.slice(0, 1) : payWith)
        .filter((provider) => !(mustLeaveWeChat(provider) && isReadyToLeave))
        .map((provider, index) => (
          <button
            key={provider}
            type="button"
            class={index === 0 ? 'primary' : 'secondary'}
            aria-disabled={request.isBusy}
            onClick={() => (mustLeaveWeChat(provider) ? prepareToLeave() : pay(provider))}
          >
            {isFree ? words.confirmFree : words.payWith[provider]}
          </button>
        ))}
      {request.isBusy && payWith.includes(SHOP) && <p role="status">{words.openingShop}</p>}
      {isReadyToLeave && (
        <p role="status">
          <b>{words.alipayInWeChat}</b>
        </p>
      )}
      <Complaint cause={request.cause} />
    </>
  );
}

function payInWeChat(parameters: object): void {
  const invoke = () => WeixinJSBridge?.invoke('getBrandWCPayRequest', parameters, () => {});
  if (typeof WeixinJSBridge === 'undefined') document.addEventListener('WeixinJSBridgeReady', invoke, { once: true });
  else invoke();
}
