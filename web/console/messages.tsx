import type { MessageView } from '../../src/contract/mail.ts';
import { useAction, useAdmin, useRead } from './api.ts';
import { Badge, Button, Card, Outcome, Table, When } from './parts.tsx';
import { useWords } from './words.ts';

export function Messages() {
  const t = useWords();
  const admin = useAdmin();
  const listed = useRead<{ messages: MessageView[] }>('/v1/admin/messages', 5000);
  const action = useAction(listed.reload);
  return (
    <Card title={t.mail.title}>
      {listed.data?.messages.some(({ state }) => state === 'failed') && (
        <p>
          <Button onClick={() => action.run(() => admin.call('POST', '/v1/admin/messages/resend'))}>
            {t.mail.resend}
          </Button>
        </p>
      )}
      <Outcome of={action} />
      <Table
        heads={[t.what, t.mail.to, t.state, t.result, t.time]}
        rows={listed.data?.messages.map(({ type, sale, to, state, result, at }) => [
          <>
            {t.mail.types[type]} <small>{sale}</small>
          </>,
          to,
          <Badge state={state} />,
          result,
          <When time={at} />,
        ])}
      />
    </Card>
  );
}
