import { useState } from 'preact/hooks';
import type { PaymentView } from '../../src/contract/payments.ts';
import type { AuditView } from '../../src/contract/views.ts';
import { useAction, useAdmin, useRead } from './api.ts';
import { Badge, Button, Card, Field, Figures, Outcome, Step, Table, When } from './parts.tsx';
import { readPrice } from './typed.ts';
import { useWords } from './words.ts';

/** Disputed and unexplained money is shown only if there is any. */
const ALWAYS_SHOWN = 4;

export function Payments({ sale }: { sale: string }) {
  const t = useWords();
  const admin = useAdmin();
  const route = `/v1/admin/sales/${sale}`;
  const listed = useRead<{ payments: PaymentView[] }>(`${route}/payments`);
  const money = useRead<AuditView>(`${route}/audit`, 30_000).data?.money;
  const action = useAction(listed.reload);
  const [settling, setSettling] = useState<string>();
  function markRefunded({ id, owed }: PaymentView, typed = '') {
    const amount = readPrice(typed, owed.split('.')[1]?.length ?? 0, t);
    return admin.call('POST', `${route}/payments/${id}/refunded`, { json: { amount } });
  }
  const retry = ({ id, owed, currency }: PaymentView) =>
    action.run(() => admin.call('POST', `${route}/payments/${id}/retry`), t.payments.askRetry(`${owed} ${currency}`));

  function actionsFor(payment: PaymentView) {
    const { state, owed, fault, doubt } = payment;
    const isStuck = Boolean(doubt) || (Number(owed) > 0 && (Boolean(fault) || state === 'disputed'));
    if (settling === payment.id) {
      return (
        <Step
          label={t.save}
          onSubmit={async ({ amount }) => markRefunded(payment, amount)}
          onEnd={() => [setSettling(undefined), listed.reload()]}
        >
          <Field label={t.payments.askByHand} name="amount" first={owed} required />
        </Step>
      );
    }
    return (
      <span class="actions">
        {isStuck && state === 'refunding' && <Button onClick={() => retry(payment)}>{t.payments.retry}</Button>}
        {isStuck && <Button onClick={() => setSettling(payment.id)}>{t.payments.byHand}</Button>}
      </span>
    );
  }
  const unpaid: Record<string, string> = { open: t.payments.waiting, pending: t.payments.onItsWay };
  return (
    <>
      {money && (
        <Figures
          figures={Object.entries(t.payments.money)
            .map(([name, label]): [string, string] => [label, money[name as keyof typeof money]])
            .filter(([, sum], index) => index < ALWAYS_SHOWN || Number(sum) > 0)}
        />
      )}
      <Card title={t.tabs.payments}>
        <Outcome of={action} />
        <Table
          heads={[t.payments.order, t.payments.provider, t.amount, t.state, t.time, '']}
          keys={listed.data?.payments.map(({ id }) => id)}
          rows={listed.data?.payments.map((payment) => [
            <a class="link" href={`#/sales/${sale}/orders/${payment.order}`}>
              {t.payments.showOrder}
            </a>,
            <>
              {t.payments.providers[payment.provider]} <small>{payment.id}</small>
            </>,
            <>
              {payment.amount} {payment.currency}
              {(['refunded', 'owed'] as const)
                .filter((part) => Number(payment[part]) > 0)
                .map((part) => (
                  <small key={part}>
                    {t.payments.money[part]} {payment[part]}
                  </small>
                ))}
            </>,
            <>
              {unpaid[payment.state] ?? <Badge state={payment.state} />}
              <small lang="en">{payment.doubt ?? payment.fault}</small>
            </>,
            <When time={payment.createdAt} />,
            actionsFor(payment),
          ])}
        />
      </Card>
    </>
  );
}
