import type { SaleEntry } from '../../src/contract/admin-views.ts';
import { useRead } from './api.ts';
import { Badge, Card, Outcome, Table, When } from './parts.tsx';
import { useWords } from './words.ts';

export function Sales() {
  const t = useWords();
  const sales = useRead<{ sales: SaleEntry[] }>('/v1/admin/sales', 2000);
  return (
    <Card title={t.sections.sales}>
      <Table
        heads={[t.fields.name, t.fields.id, t.state, t.fields.opensAt, t.fields.closesAt]}
        rows={sales.data?.sales.map(({ id, name, state, opensAt, closesAt }) => [
          <a href={`#/sales/${id}`}>{name}</a>,
          id,
          <Badge state={state} />,
          <When time={opensAt} />,
          <When time={closesAt} />,
        ])}
      />
      <Outcome of={sales} />
      <p>
        <a class="button main" href="#/new">
          {t.newSale}
        </a>
      </p>
    </Card>
  );
}
