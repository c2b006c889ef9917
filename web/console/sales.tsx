import { useState } from 'preact/hooks';
import type { SaleEntry } from '../../src/contract/admin-views.ts';
import { useAction, useAdmin, useRead } from './api.ts';
import { Badge, Button, Card, Outcome, Pictured, Table, When } from './parts.tsx';
import { Only, useMay } from './roles.tsx';
import { useWords } from './words.ts';

export function Sales() {
  const t = useWords();
  const admin = useAdmin();
  const may = useMay();
  const [showsArchive, setShowsArchive] = useState(false);
  const sales = useRead<{ sales: SaleEntry[] }>(`/v1/admin/sales?archived=${showsArchive}`, 2000);
  const action = useAction(sales.reload);
  const closed = sales.data?.sales.filter(({ state }) => state === 'closed') ?? [];

  async function archiveClosed() {
    for (const { id } of closed) await admin.editSale(id, { changes: [{ field: 'archived', from: false, to: true }] });
  }

  return (
    <Card title={t.sections.sales}>
      <p class="actions">
        <Only needs="manager">
          <a class="button main" href="#/new">
            {t.newSale}
          </a>
          <a class="button" href="#/new/series">
            {t.series.new}
          </a>
        </Only>
        <Button onClick={() => setShowsArchive(!showsArchive)}>
          {showsArchive ? t.life.showCurrent : t.life.showArchived}
        </Button>
        {may('manager') && !showsArchive && closed.length > 0 && (
          <Button onClick={() => action.run(archiveClosed, t.life.askArchiveClosed(closed.length))}>
            {t.life.archiveClosed}
          </Button>
        )}
      </p>
      <Outcome of={action} />
      <Table
        heads={[t.sale, t.state, t.fields.opensAt, t.fields.closesAt]}
        keys={sales.data?.sales.map(({ id }) => id)}
        rows={sales.data?.sales.map(({ id, name, imageUrl, state, draft, opensAt, closesAt, timeZone }) => [
          <Pictured url={imageUrl}>
            <a class="link" href={`#/sales/${id}`}>
              {name}
            </a>
          </Pictured>,
          <Badge state={draft ? 'draft' : state} />,
          <When time={opensAt} zone={timeZone} />,
          <When time={closesAt} zone={timeZone} />,
        ])}
      />
    </Card>
  );
}
