import type { Delivery, LiveView } from '../../src/contract/admin-views.ts';
import type { DeadLetter } from '../../src/contract/views.ts';
import { useAction, useAdmin, useRead } from './api.ts';
import { Messages } from './messages.tsx';
import { Badge, Button, Card, Outcome, Table, When } from './parts.tsx';
import { useMay } from './roles.tsx';
import { useWords } from './words.ts';

export function Deliveries({ backlogs = [] }: { backlogs: LiveView['eventBacklogs'] | undefined }) {
  const t = useWords();
  const admin = useAdmin();
  const may = useMay();
  const letters = useRead<{ deadLetters: DeadLetter[] }>('/v1/admin/dead-letters', 5000);
  const deliveries = useRead<{ deliveries: Delivery[] }>('/v1/admin/deliveries', 5000);
  const action = useAction(() => [letters, deliveries].map((read) => read.reload()));
  const replay = (id?: string) =>
    action.run(() => admin.call('POST', '/v1/admin/deliveries/replay', { json: { id } }), t.ask.replay);
  return (
    <>
      <Outcome of={action} />
      <Card title={t.deadLetters}>
        <Table
          heads={[t.time, t.payments.order, t.buyer, t.reason]}
          rows={letters.data?.deadLetters.map(({ at, sale, order, buyer, cause }) => [
            <When time={at} />,
            order ?? sale,
            buyer,
            cause,
          ])}
        />
        {may('manager') && Boolean(letters.data?.deadLetters.length) && (
          <p>
            <Button onClick={() => action.run(() => admin.call('DELETE', '/v1/admin/dead-letters'), t.ask.dismiss)}>
              {t.dismiss}
            </Button>
          </p>
        )}
      </Card>
      <Card title={t.eventBacklog}>
        <Table
          heads={[t.receiver, t.eventsWaiting, t.oldestEvent]}
          rows={backlogs.map(({ receiver, waiting, ageSeconds }) => [
            receiver,
            waiting.toLocaleString(),
            Math.round(ageSeconds),
          ])}
        />
      </Card>
      <Messages />
      <Card title={t.webhooks}>
        {deliveries.data?.deliveries.some(({ state }) => state === 'paused') && (
          <p class="alert">{t.deliveriesPaused}</p>
        )}
        <p>
          <Button onClick={() => replay()}>{t.replayFailed}</Button>
        </p>
        <Table
          heads={[t.event, t.state, t.attempts, t.result, t.time, '']}
          rows={deliveries.data?.deliveries.map(({ id, type, order, state, attempts, result, at }) => [
            <>
              {type}
              <small>{order}</small>
            </>,
            <Badge state={state} />,
            attempts,
            result,
            <When time={at} />,
            <Button onClick={() => replay(id)}>{t.replay}</Button>,
          ])}
        />
      </Card>
    </>
  );
}
