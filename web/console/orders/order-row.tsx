import { useState } from 'preact/hooks';
import type { FoundOrder, OrderStep } from '../../../src/contract/admin-views.ts';
import { ACCOUNT_PREFIX } from '../../../src/contract/buyer-ids.ts';
import { describeDetails } from '../../../src/contract/describe-details.ts';
import { isPaidInShop } from '../../../src/contract/own-checkout.ts';
import { describeRefund } from '../../shared/describe-refund.ts';
import { useAction, useAdmin, useRead } from '../api.ts';
import { Badge, Button, Outcome, Pictured, usePrice, When } from '../parts.tsx';
import { useWords } from '../words.ts';
import { Correction, MarkPaid, MarkShipped } from './order-steps.tsx';
import { leftToRefund, RefundForm } from './refund-form.tsx';

const STEPS = { pay: MarkPaid, ship: MarkShipped, correct: Correction, refund: RefundForm, history: History };

export function OrderRow({ order, namesSale, onChange }: { order: FoundOrder; namesSale?: boolean; onChange(): void }) {
  const t = useWords();
  const admin = useAdmin();
  const price = usePrice();
  const action = useAction();
  const [step, setStep] = useState<keyof typeof STEPS>();
  const { state, currency, shipment, details } = order;
  const buyer = order.buyer.replace(ACCOUNT_PREFIX, '') || t.privacy.erasedBuyer;
  const who = details?.name ?? buyer;
  const paidBy =
    order.settledBy === 'checkout'
      ? Reflect.get(t.payments.providers, order.paymentReference?.split(':')[0] ?? '')
      : order.paymentReference;
  const Opened = step && STEPS[step];
  const opens = (name: keyof typeof STEPS, label: string) => (
    <Button onClick={() => setStep(step === name ? undefined : name)}>{label}</Button>
  );

  // After a refusal too, the operator sees what the order has become.
  const send = (method: string, route: string, question: string, json?: object) =>
    action.run(() => admin.call(method, route, { json }).finally(onChange), question);
  function cancel() {
    const ifUnpaid = order.paymentReference ? t.payments.askBackOnSale : t.ask.cancel(who);
    const json = { expectedVersion: order.version, refund: true };
    return send(
      'POST',
      `/v1/shop/orders/${order.id}/cancel`,
      state === 'paid' ? t.ask.cancelPaid(who) : ifUnpaid,
      json,
    );
  }

  return (
    <li aria-label={order.number}>
      <div>
        <b>{order.number}</b> <Badge state={state === 'paid' && shipment ? 'shipped' : state} />
        <small>
          <When time={order.createdAt} zone={order.timeZone} />
        </small>
        {namesSale && <small>{order.saleName}</small>}
        {order.isPaymentPending && <small>{t.payments.onItsWay}</small>}
        {order.disputedAmount && (
          <small class="disputed">{t.payments.disputed(price(order.disputedAmount, currency))}</small>
        )}
        <small>{paidBy ?? Reflect.get({ ...t.errors, ...t.orders.reasons }, order.reason ?? '')}</small>
        <small>{[shipment?.carrier, shipment?.trackingNumber].join(' ')}</small>
      </div>
      <div>
        {buyer}
        {details && <p class="details">{describeDetails(details).join('\n')}</p>}
      </div>
      <div>
        {order.lines.map(({ sku, name, quantity }, index) => (
          <Pictured key={sku} url={order.pictures[index]}>
            {name} × {quantity}
          </Pictured>
        ))}
        <b>{price(order.total, currency)}</b>
        {order.refunds?.map((refund, index) => (
          <small key={index}>
            {price(refund.amount, refund.currency)} {t.payments.refundStates[refund.state]}:{' '}
            {describeRefund(order, refund, t.payments.reasons)}
            {refund.restock && ` · ${t.payments.restocked}`}
          </small>
        ))}
      </div>
      <div class="wide actions">
        {['held', 'expired', 'cancelled'].includes(state) &&
          !order.paymentReference &&
          !order.isPaymentPending &&
          opens('pay', t.markPaid)}
        {state === 'paid' &&
          !isPaidInShop(order) &&
          opens('ship', shipment ? t.shipping.changeTracking : t.shipping.markShipped)}
        {shipment && state === 'paid' && (
          <Button onClick={() => send('DELETE', `/v1/admin/orders/${order.id}/shipment`, t.shipping.askUnship)}>
            {t.shipping.unship}
          </Button>
        )}
        {order.buyer &&
          (details || order.asksForDetails) &&
          ['held', 'paid'].includes(state) &&
          opens('correct', t.orders.correct)}
        {state === 'paid' &&
          !order.disputedAmount &&
          Number(leftToRefund(order)) > 0 &&
          opens('refund', t.payments.refund)}
        {['held', 'expired', 'paid'].includes(state) && <Button onClick={cancel}>{t.cancelOrder}</Button>}
        {state !== 'paid' && order.lines.some(({ sold }) => sold) && (
          <Button onClick={cancel}>{t.payments.backOnSale}</Button>
        )}
        {state === 'refund_due' && order.settledBy !== 'checkout' && (
          <Button onClick={() => send('POST', `/v1/shop/orders/${order.id}/refunded`, t.ask.refunded(who))}>
            {t.markRefunded}
          </Button>
        )}
        {opens('history', t.history)}
      </div>
      <div class="wide">
        <Outcome of={action} />
        {Opened && <Opened order={order} onEnd={() => [setStep(undefined), onChange()]} />}
      </div>
    </li>
  );
}

function History({ order }: { order: FoundOrder; onEnd(): void }) {
  const t = useWords();
  const steps = useRead<{ history: OrderStep[] }>(`/v1/admin/orders/${order.id}/history`).data?.history;
  return (
    <>
      <ol class="fine">
        {steps?.map(({ version, state, by, at }) => (
          <li key={version}>
            {t.states[state]} · {t.actors[by]} · <When time={at} zone={order.timeZone} />
          </li>
        ))}
      </ol>
      <code>{order.id}</code>
    </>
  );
}
