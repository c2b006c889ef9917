import { useEffect, useRef } from 'preact/hooks';
import type { OrderView } from '../../src/client/index.ts';
import { Countdown, Price } from './figures.tsx';
import type { LiveSale } from './use-sale.ts';
import { useWords } from './words.ts';

/** News takes the focus, which also brings it into view and has a screen reader say it. */
export function Headline({ text, isUrgent }: { text: string; isUrgent: boolean }) {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    if (!isUrgent) return;
    heading.current?.focus({ preventScroll: true });
    heading.current?.scrollIntoView({ block: 'center' });
  }, [text, isUrgent]);
  return (
    <h2 ref={heading} tabIndex={-1}>
      {text}
    </h2>
  );
}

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
  const isHeld = order.state === 'held';
  return (
    <section class={`card order ${order.state}`}>
      <Headline
        text={
          order.state === 'refund_due' && order.reason?.startsWith('cancelled')
            ? words.cancelledWithRefund
            : words.order[order.state]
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
      {isHeld && !sale.checkoutUrl && sale.paymentNote && <p class="prose">{sale.paymentNote}</p>}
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
