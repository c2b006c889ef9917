import type { PaymentView } from '../../src/contract/payments.ts';
import type { AuditView } from '../../src/contract/views.ts';
import { useAction, useAdmin, useRead } from './api.ts';
import { Badge, Button, Card, Figures, Outcome, Table, When } from './parts.tsx';
import { useWords } from './words.ts';

export function Payments({ sale }: { sale: string }) {
  const t = useWords();
  const admin = useAdmin();
  const route = `/v1/admin/sales/${sale}`;
  const listed = useRead<{ payments: PaymentView[] }>(`${route}/payments`);
  const money = useRead<AuditView>(`${route}/audit`, 30_000).data?.money;
  const action = useAction(listed.reload);
  const markRefunded = (id: string) =>
    action.run(() => admin.call('POST', `${route}/payments/${id}/refunded`), t.payments.askByHand);
  return (
    <>
      {money && (
        <Figures
          figures={Object.entries(t.payments.money).map(([name, label]) => [label, money[name as keyof typeof money]])}
        />
      )}
      <Card title={t.payments.tab}>
        <Outcome of={action} />
        <Table
          heads={[t.payments.order, t.payments.provider, t.amount, t.state, t.time, '']}
          keys={listed.data?.payments.map(({ id }) => id)}
          rows={listed.data?.payments.map(({ id, order, provider, amount, currency, state, fault, createdAt }) => [
            order,
            <>
              {provider} <small>{id}</small>
            </>,
            `${amount} ${currency}`,
            <>
              {state === 'open' ? t.payments.waiting : <Badge state={state} />} <small>{fault}</small>
            </>,
            <When time={createdAt} />,
            state === 'refunding' && fault && <Button onClick={() => markRefunded(id)}>{t.payments.byHand}</Button>,
          ])}
        />
      </Card>
    </>
  );
}
