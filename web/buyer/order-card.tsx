import type { BuyerClient } from '../../src/client/buyer.ts';
import { asksForDetails } from '../../src/contract/details-form.ts';
import type { OrderView, Shipment } from '../../src/contract/views.ts';
import { describeRefund } from '../shared/describe-refund.ts';
import { Amount, Countdown } from './figures.tsx';
import { Headline } from './headline.tsx';
import { lazy } from './lazy.tsx';
import type { LiveSale } from './use-sale.ts';
import type { SignedIn } from './use-session.ts';
import { WaysToPay } from './ways-to-pay.tsx';
import { useWords } from './words.ts';

const DetailsStep = lazy(async () => (await import('./details-step.tsx')).DetailsStep);

interface Props {
  order: OrderView;
  live: LiveSale;
  client: BuyerClient;
  /** Someone who has only a link to the order has neither of these two. */
  buyer?: SignedIn;
  onCancel?(): void;
  isLatest: boolean;
}

export function OrderCard({ order, live: { sale, now }, client, buyer, isLatest, onCancel }: Props) {
  const words = useWords();
  const { currency, shippingFee } = order;
  // The hold's end is known a moment before the server says so. A payment at the last second may still count.
  const isHeld = order.state === 'held' && Date.parse(order.expiresAt ?? '') > (now ?? 0);
  const isBeingClosed = order.settledBy === 'checkout';
  const state = order.state === 'held' && !isHeld ? (isBeingClosed ? 'queued' : 'expired') : order.state;
  const isPending = order.isPaymentPending && (order.state === 'held' || order.state === 'expired');
  const awaitsPayment = isHeld && !isPending;
  const waysToPay = awaitsPayment && <WaysToPay order={order} sale={sale} client={client} />;

  function headline(): string {
    if (isPending) return words.paymentPending;
    if (state === 'paid' && order.shipment) return words.shipped;
    const isFree = Number(order.total) === 0 && Boolean(sale.payWith?.length);
    if (isFree && state === 'held') return words.confirmToKeep;
    if (isFree && state === 'paid') return words.freeAndConfirmed;
    if (state !== 'refund_due' || order.reason === 'refunded') return words.order[state];
    if (order.reason === 'wrong_amount') return words.whyRefundIsDue.wrong_amount;
    return words.whyRefundIsDue[order.reason?.startsWith('cancelled') ? 'cancelled' : 'too_late'];
  }

  return (
    <section class={`card order ${isPending ? 'queued' : state}`}>
      <Headline text={headline()} isUrgent={isLatest} />
      {isPending && <p class="fine">{words.ifPaymentIsLate}</p>}
      {state === 'paid' && order.shipment && <Tracking {...order.shipment} />}
      {order.lines.map(({ sku, name, quantity, total }) => (
        <Amount key={sku} label={`${name} × ${quantity}`} amount={total} currency={currency} />
      ))}
      {shippingFee && <Amount label={words.shipping} amount={shippingFee} currency={currency} />}
      {(order.lines.length > 1 || shippingFee) && (
        <Amount label={words.total} amount={order.total} currency={currency} />
      )}
      {order.refunds?.map((refund, index) => (
        <div key={index}>
          <Amount label={words.refund[refund.state]} amount={refund.amount} currency={refund.currency} />
          <p class="fine">{describeRefund(order, refund, words.refundReasons)}</p>
        </div>
      ))}
      {awaitsPayment && order.expiresAt && <Countdown label={words.payLeft} until={order.expiresAt} now={now} />}
      {buyer && asksForDetails(sale) && (isHeld || state === 'paid') ? (
        <DetailsStep order={order} sale={sale} buyer={buyer}>
          {waysToPay}
        </DetailsStep>
      ) : (
        waysToPay
      )}
      {awaitsPayment && order.checkoutReference && <p class="fine">{words.inShopsCheckout}</p>}
      <p class="line wrapping fine">
        <span>
          {words.orderId} <code>{order.number ?? order.id}</code>
        </span>
        {onCancel && awaitsPayment && !order.checkoutReference && (
          <button type="button" class="link" onClick={() => confirm(words.confirmCancel) && onCancel()}>
            {words.cancel}
          </button>
        )}
      </p>
    </section>
  );
}

function Tracking({ carrier, trackingNumber, trackingUrl }: Shipment) {
  const words = useWords();
  return (
    <p class="line wrapping">
      <span>
        {carrier} <code>{trackingNumber}</code>
      </span>
      {trackingUrl && (
        <a class="link" href={trackingUrl} target="_blank" rel="noreferrer">
          {words.track}
        </a>
      )}
    </p>
  );
}
