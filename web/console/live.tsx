import { useState } from 'preact/hooks';
import type { LiveSale, LiveView, Takings } from '../../src/contract/admin-views.ts';
import type { StoredSale } from '../../src/contract/sale-document.ts';
import { plainText } from '../../src/contract/typed-text.ts';
import type { AuditView } from '../../src/contract/views.ts';
import { useAdmin, useRead } from './api.ts';
import { Chart } from './chart.tsx';
import { Button, Card, Field, Figures, Folded, Pictured, Step, Table, usePrice } from './parts.tsx';
import { Only } from './roles.tsx';
import { useWords } from './words.ts';

const AUDIT_EVERY_MS = 15_000;

interface Props {
  sale: StoredSale;
  live: LiveView;
  counts: LiveSale;
  onChange(): void;
}

/** Begins with what a seller asks. */
export function Live(props: Props) {
  const t = useWords();
  const price = usePrice();
  const { sale, live, counts } = props;
  const takings = useRead<Takings>(`/v1/admin/sales/${sale.id}/takings`).data;
  const total = (unit: 'free' | 'queued' | 'held' | 'sold') => counts.items.reduce((sum, item) => sum + item[unit], 0);
  const units = {
    [t.units.sold]: total('sold'),
    [t.units.held]: total('held') + total('queued'),
    [t.units.free]: total('free'),
  };
  const figures = {
    ...units,
    [t.report.revenue]: takings ? price(takings.revenue, takings.currency) : '–',
    [t.tabs.orders]: takings?.orders ?? '–',
    ...(counts.room && { [t.waiting]: counts.room.waiting }),
  };
  return (
    <>
      <Figures figures={Object.entries(figures)} />
      <Chart title={t.stockChart} tick={live} values={units} />
      <Stock {...props} />
      <Folded title={t.forEngineers}>
        <Engineering {...props} />
      </Folded>
    </>
  );
}

function Engineering({ sale, live, counts }: Props) {
  const t = useWords();
  const isForced = useRead<{ essentialOnly: boolean }>('/v1/admin/mode', AUDIT_EVERY_MS).data?.essentialOnly ?? true;
  // An audit reads every order, so it gives way.
  const isBusy = isForced || live.nodes.some((node) => node.isUnderPressure);
  const audit = useRead<AuditView>(isBusy ? undefined : `/v1/admin/sales/${sale.id}/audit`, AUDIT_EVERY_MS).data;
  const { requests, refusals, purchases } = counts.traffic;
  const refused = (field: 'total' | 'perSecond') => refusals.reduce((sum, refusal) => sum + refusal[field], 0);
  const figures = {
    [t.requests]: requests.total,
    [t.refusals]: refused('total'),
    ...(counts.room && { [t.serving]: counts.room.serving }),
    [t.backlog]: live.backlogSeconds?.toFixed(1) ?? '–',
    [t.audit]: audit ? (audit.balanced ? t.balanced : t.unbalanced) : '–',
  };
  const traffic = {
    [t.requests]: requests.perSecond,
    [t.refusals]: refused('perSecond'),
    [t.purchases]: purchases.perSecond,
  };
  return (
    <div class="wide">
      <Figures figures={Object.entries(figures)} />
      {audit?.problems.map((problem) => (
        <p key={problem} class="alert">
          {problem}
        </p>
      ))}
      <div class="grid">
        <Chart title={t.trafficChart} tick={counts} values={traffic} />
        <Chart title={t.latencyChart} tick={live} values={live.latencyMs} />
        <Card title={t.refusals}>
          <Table
            heads={[t.reason, t.perSecond, t.total]}
            rows={refusals.map(({ code, perSecond, total }) => [
              Reflect.get(t.errors, code) ?? code,
              perSecond,
              total.toLocaleString(),
            ])}
          />
        </Card>
        <Card title={t.nodes}>
          <Table
            heads={[t.name, t.role, t.state]}
            rows={live.nodes.map((node) => [node.name, node.role, node.isUnderPressure ? t.shedding : t.normal])}
          />
        </Card>
        <Card title={t.hotKeys}>
          <Table
            heads={[t.sale, t.perSecond]}
            rows={live.hotKeys.map(({ key, readsPerSecond }) => [key, readsPerSecond])}
          />
        </Card>
      </div>
    </div>
  );
}

/** Says how many units are wanted for each that is unsold. */
function demandOf({ wanted = 0, stock, sold }: LiveSale['items'][number]): string {
  return wanted > 0 && stock > sold ? `${(wanted / (stock - sold)).toFixed(1)}×` : '–';
}

function Stock({ sale, counts: { items, room }, onChange }: Props) {
  const t = useWords();
  const admin = useAdmin();
  const [adding, setAdding] = useState<string>();
  const described = new Map(sale.items.map((item) => [item.sku, item]));

  async function addStock(sku: string, typed = '') {
    const units = plainText(typed);
    if (!/^-?\d+$/.test(units)) throw new Error(t.wholeNumber);
    const latest = await admin.call<StoredSale>('GET', `/v1/admin/sales/${sale.id}`);
    const from = latest.items.find((item) => item.sku === sku)?.stock ?? 0;
    await admin.editSale(sale.id, { changes: [{ sku, field: 'stock', from, to: from + Number(units) }] });
  }

  return (
    <Card title={t.items}>
      <Table
        heads={[
          t.itemFields.name,
          t.units.sold,
          t.units.held,
          t.units.free,
          ...(room ? [t.setAside, t.wanted, t.demand] : []),
          '',
        ]}
        keys={items.map(({ sku }) => sku)}
        rows={items.map((item) => [
          <Pictured url={described.get(item.sku)?.imageUrl}>{described.get(item.sku)?.name ?? item.sku}</Pictured>,
          item.sold,
          item.held + item.queued,
          item.free,
          ...(room ? [item.setAside, item.wanted, demandOf(item)] : []),
          <Only needs="manager">
            {adding === item.sku ? (
              <Step
                label={t.add}
                onSubmit={({ units }) => addStock(item.sku, units)}
                onEnd={() => [setAdding(undefined), onChange()]}
              >
                <Field label={t.unitsToAdd} name="units" />
              </Step>
            ) : (
              <Button onClick={() => setAdding(item.sku)}>{t.addStock}</Button>
            )}
          </Only>,
        ])}
      />
    </Card>
  );
}
