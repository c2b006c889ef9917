import type { ActionView } from '../../src/contract/admin-views.ts';
import { useRead } from './api.ts';
import { PageButtons, queryOf, usePages } from './pages.tsx';
import { Card, Changes, Outcome, Table, When } from './parts.tsx';
import { useWords } from './words.ts';

export function ActionLog() {
  const t = useWords();
  const pages = usePages();
  const log = useRead<{ actions: ActionView[]; next?: string }>(
    `/v1/admin/actions?${queryOf({ before: pages.before })}`,
  );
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
            <Changes lines={changes} />
          </>,
        ])}
      />
      <PageButtons pages={pages} next={log.data?.next} />
    </Card>
  );
}
