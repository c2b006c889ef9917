import { useState } from 'preact/hooks';
import type { PaymentCheck, UnexplainedPayment } from '../../src/contract/payments.ts';
import { useAction, useAdmin, useRead } from './api.ts';
import { Button, Card, Outcome, Table, When } from './parts.tsx';
import { Only } from './roles.tsx';
import { useWords } from './words.ts';

export function Providers() {
  return (
    <>
      <Only needs="manager">
        <Check />
      </Only>
      <Unexplained />
    </>
  );
}

function Check() {
  const t = useWords().payments;
  const admin = useAdmin();
  const action = useAction();
  const [checks, setChecks] = useState<PaymentCheck[]>();
  async function check() {
    setChecks(undefined);
    setChecks((await admin.call<{ checks: PaymentCheck[] }>('POST', '/v1/admin/payment-checks')).checks);
  }
  return (
    <Card title={t.checkTitle}>
      <p class="fine">{t.checkHint}</p>
      <Button onClick={() => action.run(check)}>{action.isBusy ? '…' : t.check}</Button>
      <Outcome of={action} />
      {checks?.length === 0 && <p role="status">{t.noneSetUp}</p>}
      {checks?.map(({ provider, works, detail }) => (
        <p key={provider} class={works ? 'done' : 'alert'} role="status">
          {t.providers[provider]}: {works ? t.works : t.fails} {!works && <small lang="en">{detail}</small>}
        </p>
      ))}
    </Card>
  );
}

function Unexplained() {
  const t = useWords();
  const admin = useAdmin();
  const route = '/v1/admin/unexplained-payments';
  const listed = useRead<{ payments: UnexplainedPayment[] }>(route);
  const action = useAction(listed.reload);
  const dismiss = (id: string) => action.run(() => admin.call('DELETE', `${route}/${id}`), t.payments.askDealtWith);
  return (
    <Card title={t.payments.unexplained}>
      <p class="fine">{t.payments.unexplainedHint}</p>
      <Outcome of={action} />
      <Outcome of={listed} />
      <Table
        heads={[t.sections.sales, t.payments.provider, t.amount, t.time, '']}
        keys={listed.data?.payments.map(({ id }) => id)}
        rows={listed.data?.payments.map(({ id, sale, provider, chargeId, amount, currency, createdAt }) => [
          sale,
          <>
            {t.payments.providers[provider]} <small>{chargeId}</small>
            <small>{id}</small>
          </>,
          `${amount} ${currency}`,
          <When time={createdAt} />,
          <Button onClick={() => dismiss(id)}>{t.payments.dealtWith}</Button>,
        ])}
      />
    </Card>
  );
}
