import { useState } from 'preact/hooks';
import type { ActionView } from '../../src/contract/admin-views.ts';
import { useRead } from './api.ts';
import { Button, Card, Outcome, Table, When } from './parts.tsx';
import { useWords } from './words.ts';

export function ActionLog() {
  const t = useWords();
  const [before, setBefore] = useState<string>();
  const log = useRead<{ actions: ActionView[] }>(`/v1/admin/actions${before ? `?before=${before}` : ''}`);
  const last = log.data?.actions.at(-1);
  return (
    <Card title={t.sections.log}>
      <Outcome of={log} />
      <Table
        heads={[t.time, t.who, t.what]}
        rows={log.data?.actions.map(({ at, operator, address, request, changes }) => [
          <When time={at} />,
          <>
            {operator}
            <small>{address}</small>
          </>,
          <>
            {request}
            {changes.length > 0 && <pre>{changes.join('\n')}</pre>}
          </>,
        ])}
      />
      {last && (
        <p>
          <Button onClick={() => setBefore(last.at)}>{t.older}</Button>
        </p>
      )}
    </Card>
  );
}
