import { useState } from 'preact/hooks';
import type { ActionView } from '../../src/contract/staff.ts';
import { useRead } from './api.ts';
import { PageButtons, queryOf, usePages } from './pages.tsx';
import { Card, Changes, Field, Form, Outcome, Table, When } from './parts.tsx';
import { useWords } from './words.ts';

export function ActionLog() {
  const t = useWords();
  const pages = usePages();
  const [q, setQ] = useState<string>();
  const log = useRead<{ actions: ActionView[]; next?: string }>(
    `/v1/admin/actions?${queryOf({ q, before: pages.before })}`,
  );
  return (
    <Card title={t.sections.log}>
      <Form onSubmit={(values) => [setQ(values.q), pages.setCursors([]), log.reload()]}>
        <Field label={t.team.searchLog} name="q" />
        <button type="submit">{t.search}</button>
      </Form>
      <Outcome of={log} />
      <Table
        heads={[t.time, t.who, t.what]}
        rows={log.data?.actions.map(({ at, operator, via, address, request, changes }) => [
          <When time={at} />,
          <>
            {operator}
            <small>
              {t.team.via[via]} · {address}
            </small>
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
