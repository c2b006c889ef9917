import { useContext, useState } from 'preact/hooks';
import type { OrderPage } from '../../../src/contract/admin-views.ts';
import { addDays, instantOf } from '../../../src/contract/wall-time.ts';
import { useRead } from '../api.ts';
import { Download } from '../files.tsx';
import { OWN_ZONE } from '../own-zone.ts';
import { PageButtons, queryOf, usePages } from '../pages.tsx';
import { Card, Field, Form, Outcome, Zone } from '../parts.tsx';
import { useWords } from '../words.ts';
import { OrderRow } from './order-row.tsx';

const STATES = ['held', 'paid', 'expired', 'cancelled', 'rejected', 'refund_due', 'refunded'];
/** A search may read every order, so it is repeated less often. */
const SEARCH_EVERY_MS = 15_000;

/** Lists the orders of `route`, which with `.csv` after it is also their file. */
export function Orders({
  route,
  scope,
  sought,
}: {
  route: string;
  scope?: Record<string, string>;
  sought?: string | undefined;
}) {
  const t = useWords();
  const zone = useContext(Zone) ?? OWN_ZONE;
  const [{ q, state, from, until }, setSearch] = useState<Record<string, string | undefined>>({ q: sought });
  const startOf = (day: string | undefined, daysLater = 0) =>
    day && new Date(instantOf(`${addDays(day, daysLater)}T00:00`, zone)).toISOString();
  const filter = { ...scope, state, from: startOf(from), until: startOf(until, 1) };
  const states = Object.fromEntries(STATES.map((each) => [each, t.states[each] ?? each]));
  return (
    <Card title={t.tabs.orders}>
      <Form onSubmit={setSearch}>
        <Field label={t.searchFor} name="q" first={sought} />
        <Field label={t.state} name="state" choices={{ '': t.any, ...states }} />
        <Field label={t.orders.from} name="from" type="date" />
        <Field label={t.orders.until} name="until" type="date" />
        <button type="submit">{t.search}</button>
        {!q && (
          <Download
            label={t.download}
            route={`${route}.csv?${queryOf({ ...filter, excel: 'true' })}`}
            name="orders.csv"
          />
        )}
      </Form>
      <OrderList
        key={String(queryOf({ ...filter, q }))}
        route={route}
        query={{ ...filter, q }}
        namesSales={!route.includes('/sales/')}
      />
    </Card>
  );
}

export function OrderList({
  route,
  query,
  namesSales,
}: {
  route: string;
  query: Record<string, string | undefined>;
  namesSales?: boolean;
}) {
  const t = useWords();
  const pages = usePages();
  const page = useRead<OrderPage>(
    `${route}?${queryOf({ ...query, before: pages.before })}`,
    query.q || namesSales ? SEARCH_EVERY_MS : undefined,
  );
  const orders = page.data?.orders;
  return (
    <>
      <Outcome of={page} />
      {!orders?.length && <p class="fine">{orders ? t.nothing : '…'}</p>}
      <ul class="orders">
        {orders?.map((order) => (
          <OrderRow key={order.id} order={order} namesSale={namesSales} onChange={() => page.reload()} />
        ))}
      </ul>
      <PageButtons pages={pages} next={page.data?.next} />
    </>
  );
}
