import type { OrderView } from '../../src/contract/views.ts';
import { LinkedText } from '../shared/linked-text.tsx';
import { Countdown, Price } from './figures.tsx';
import { Headline } from './headline.tsx';
import type { LiveSale } from './use-sale.ts';
import { useWords } from './words.ts';

function checkoutAddress(checkoutUrl: string, order: OrderView): string {
  const address = new URL(checkoutUrl);
  address.searchParams.set('order', order.id);
  return address.href;
}

export function OrderCard({
  order,
  live,
  isLatest,
  onCancel,
}: {
  order: OrderView;
  live: LiveSale;
  isLatest: boolean;
  onCancel(): void;
}) {
  const words = useWords();
  const { sale, now } = live;
  // The hold's end is known a moment before the server says so.
  const isHeld = order.state === 'held' && Date.parse(order.expiresAt ?? '') > (now ?? 0);
  const state = order.state === 'held' && !isHeld ? 'expired' : order.state;
  return (
    <section class={`card order ${state}`}>
      <Headline
        text={
          order.state === 'refund_due' && order.reason?.startsWith('cancelled')
            ? words.cancelledWithRefund
            : words.order[state]
        }
        isUrgent={isLatest}
      />
      {order.lines.map(({ sku, name, quantity, total }) => (
        <p key={sku} class="line">
          <span>
            {name} × {quantity}
          </span>
          <b>
            <Price amount={total} currency={order.currency} />
          </b>
        </p>
      ))}
      {order.lines.length > 1 && (
        <p class="line">
          <b>{words.total}</b>
          <b>
            <Price amount={order.total} currency={order.currency} />
          </b>
        </p>
      )}
      {isHeld && order.expiresAt && <Countdown label={words.payLeft} until={order.expiresAt} now={now} />}
      {isHeld && !sale.checkoutUrl && sale.paymentNote && (
        <p class="prose">
          <LinkedText text={sale.paymentNote} />
        </p>
      )}
      {isHeld && sale.checkoutUrl && (
        <a class="primary" href={checkoutAddress(sale.checkoutUrl, order)}>
          {words.pay}
        </a>
      )}
      <p class="line fine">
        <span>
          {words.orderId} <code>{order.number ?? order.id}</code>
        </span>
        {isHeld && !order.checkoutReference && (
          <button type="button" class="link" onClick={() => confirm(words.confirmCancel) && onCancel()}>
            {words.cancel}
          </button>
        )}
      </p>
    </section>
  );
}
