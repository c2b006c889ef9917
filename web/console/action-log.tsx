import { useState } from 'preact/hooks';
import type { SaleEntry } from '../../src/contract/admin-views.ts';
import type { ActionView } from '../../src/contract/staff.ts';
import { useRead } from './api.ts';
import { deedOf } from './deeds.ts';
import { PageButtons, queryOf, usePages } from './pages.tsx';
import { Card, Changes, Field, Form, Outcome, Table, When } from './parts.tsx';
import { type StaffWords, useWords } from './words.ts';

/** The log stores a change by the names of the API, as in `mug stock: 1 → 4`. */
function inWords(change: string, t: StaffWords): string {
  const names = { ...t.fields, ...t.itemFields, ...t.log.fields };
  return change
    .replace(/(\w+): /, (whole, field) => (Object.hasOwn(names, field) ? `${Reflect.get(names, field)}: ` : whole))
    .replace(/(\w+) → (\w+)$/, (whole, from, to) =>
      Object.hasOwn(t.states, to) ? `${t.states[from]} → ${t.states[to]}` : whole,
    );
}

export function ActionLog() {
  const t = useWords();
  const pages = usePages();
  const [q, setQ] = useState<string>();
  const log = useRead<{ actions: ActionView[]; next?: string }>(
    `/v1/admin/actions?${queryOf({ q, before: pages.before })}`,
  );
  const sales = useRead<{ sales: SaleEntry[] }>('/v1/admin/sales', 60_000).data?.sales;

  function sentenceOf({ operator, request, changes }: ActionView): string {
    const who = operator || t.log.someone;
    const { deed, id = '', isOrder } = deedOf(request);
    const subject = isOrder ? changes[0]?.split(' ')[0] : sales?.find((sale) => sale.id === id)?.name;
    return deed ? `${who} ${t.log.deeds[deed].replace('#', () => subject ?? id)}` : `${who}: ${request}`;
  }

  return (
    <Card title={t.sections.log}>
      <Form onSubmit={(values) => [setQ(values.q), pages.setCursors([]), log.reload()]}>
        <Field label={t.team.searchLog} name="q" />
        <button type="submit">{t.search}</button>
      </Form>
      <Outcome of={log} />
      <Table
        heads={[t.time, t.what]}
        rows={log.data?.actions.map((action) => [
          <When time={action.at} />,
          <>
            <span title={action.request}>{sentenceOf(action)}</span>
            <small>
              {t.team.via[action.via]} · {action.address}
            </small>
            <Changes lines={action.changes.map((change) => inWords(change, t))} />
          </>,
        ])}
      />
      <PageButtons pages={pages} next={log.data?.next} />
    </Card>
  );
}
