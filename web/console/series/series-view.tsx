import type { UploadOptions } from '../../../src/client/admin.ts';
import type { Role } from '../../../src/contract/roles.ts';
import type { SeriesReport, StoredSeries } from '../../../src/contract/series.ts';
import { useAdmin, useRead } from '../api.ts';
import { Orders } from '../orders/orders.tsx';
import { Card, Figures, Outcome, Table, Tabs, usePrice, Zone } from '../parts.tsx';
import { allowed, useMay } from '../roles.tsx';
import { Upload } from '../upload.tsx';
import { useWords } from '../words.ts';
import { Calendar } from './calendar.tsx';
import { SeriesForm } from './series-form.tsx';

const TAB_NEEDS: Record<string, Role> = { orders: 'support', files: 'manager', edit: 'manager' };

export function SeriesView({ id, tab: asked }: { id: string; tab: string }) {
  const t = useWords();
  const admin = useAdmin();
  const stored = useRead<StoredSeries>(`/v1/admin/series/${id}`);
  const tabs = allowed(t.series.tabs, TAB_NEEDS, useMay());
  const tab = asked in tabs ? asked : 'calendar';
  const series = stored.data;
  if (!series) return <Outcome of={stored} />;

  async function send(file: Blob, options: UploadOptions) {
    const { changes, preview } = await admin.importSlotItems(id, file, options);
    return { preview, lines: changes, changesNothing: changes.length === 0 };
  }

  return (
    <Zone.Provider value={series.timeZone}>
      <div class="title">
        <h1>{series.sale.name}</h1>
        <span class="fine">{[...series.times, series.timeZone].join(' · ')}</span>
      </div>
      <Tabs label={series.sale.name} base={`#/series/${id}/`} current={tab} names={tabs} />
      {tab === 'calendar' && <Calendar series={series} />}
      {tab === 'orders' && <Orders route="/v1/admin/orders" scope={{ series: id }} />}
      {tab === 'report' && <Report id={id} />}
      {tab === 'files' && (
        <Card title={t.importItems}>
          <p class="fine">{t.series.fileHint}</p>
          <Upload fields={{ ...t.series.fileFields, ...t.fileFields }} send={send} onDone={stored.reload} />
        </Card>
      )}
      {tab === 'edit' && <SeriesForm series={series} onSaved={stored.show} />}
    </Zone.Provider>
  );
}

function Report({ id }: { id: string }) {
  const t = useWords();
  const price = usePrice();
  const report = useRead<SeriesReport>(`/v1/admin/series/${id}/report`, 60_000);
  const heads = [t.sections.sales, t.itemFields.stock, t.units.sold, t.tabs.orders, t.report.revenue];
  const cellsOf = ({ slots, stock, sold, orders, revenue, currency }: SeriesReport['totals'][number]) => [
    slots,
    stock,
    sold,
    orders,
    price(revenue, currency),
  ];
  return (
    <>
      <Outcome of={report} />
      {report.data?.totals.map((total) => (
        <Figures
          key={total.currency}
          figures={cellsOf(total).map((figure, index) => [heads[index] as string, figure])}
        />
      ))}
      <Card title={t.series.byDay}>
        <Table
          heads={[t.series.fileFields.date, ...heads]}
          rows={report.data?.days.map((day) => [day.day, ...cellsOf(day)])}
        />
      </Card>
    </>
  );
}

export function SeriesList() {
  const t = useWords();
  const listed = useRead<{ series: StoredSeries[] }>('/v1/admin/series', 10_000).data?.series;
  if (!listed?.length) return null;
  return (
    <Card title={t.series.title}>
      <Table
        heads={[t.name, t.fields.opensAt]}
        rows={listed.map(({ id, sale, times, days }) => [
          <a class="link" href={`#/series/${id}`}>
            {sale.name}
          </a>,
          days.length > 0 ? times.join(' · ') : t.series.stopped,
        ])}
      />
    </Card>
  );
}
