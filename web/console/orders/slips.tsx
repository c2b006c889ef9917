import { useEffect, useState } from 'preact/hooks';
import { addressRulesOf } from '../../../src/contract/address-rules.ts';
import type { FoundOrder, OrderPage } from '../../../src/contract/admin-views.ts';
import type { Look } from '../../../src/contract/storefront.ts';
import { unrefundedLinesOf } from '../../../src/contract/unrefunded.ts';
import { countriesOf } from '../../shared/countries.ts';
import { useAction, useAdmin, useRead } from '../api.ts';
import { PageButtons, queryOf, usePages } from '../pages.tsx';
import { Button, Outcome, Pictured } from '../parts.tsx';
import { useWords } from '../words.ts';

export const TO_SHIP = { state: 'paid', shipped: 'false' };
const MAX_SLIPS_AT_ONCE = 500;

/** Shows a packing slip for each order that is to be shipped. Each is printed on a sheet of its own. */
export function Slips({ route, onEnd }: { route: string; onEnd(): void }) {
  const t = useWords();
  const admin = useAdmin();
  const action = useAction();
  const pages = usePages();
  const shop = useRead<Look>('/v1/storefront', 600_000).data;
  const [read, setRead] = useState<OrderPage>();

  async function readSlips() {
    const all: OrderPage = { orders: [], next: pages.before };
    do {
      const { orders, next } = await admin.call<OrderPage>(
        'GET',
        `${route}?${queryOf({ ...TO_SHIP, before: all.next })}`,
      );
      Object.assign(all, { orders: [...all.orders, ...orders], next });
    } while (all.next && all.orders.length < MAX_SLIPS_AT_ONCE);
    setRead(all);
  }
  useEffect(() => void action.run(readSlips), [pages.before]);

  return (
    <>
      <p class="actions">
        <button type="button" class="main" disabled={!read} onClick={() => print()}>
          {t.shipping.print}
        </button>
        <Button onClick={onEnd}>{t.close}</Button>
      </p>
      <Outcome of={action} />
      <PageButtons pages={pages} next={read?.next} />
      {read?.orders.length === 0 && <p class="fine">{t.nothing}</p>}
      {read?.orders.toReversed().map((order) => (
        <Slip key={order.id} order={order} shop={shop?.name} />
      ))}
    </>
  );
}

function Slip({ order, shop }: { order: FoundOrder; shop: string | undefined }) {
  const t = useWords();
  const { name, phone, address, answers = [] } = order.details ?? {};
  const lines = unrefundedLinesOf(order);
  if (lines.length === 0) return null;
  const parts = address
    ? [
        ...addressRulesOf(address.country).fields.map(([field]) => address[field]),
        countriesOf([address.country], t.locale)[0]?.name,
      ]
    : [];
  return (
    <article class="card slip">
      <p class="fine">{[shop, order.saleName].filter(Boolean).join(' · ')}</p>
      <h2>
        {t.payments.order} {order.number}
      </h2>
      <p class="details">{[name, ...parts, phone].filter(Boolean).join('\n')}</p>
      {lines.map(({ sku, name: item, quantity }) => (
        <Pictured key={sku} url={order.pictures[order.lines.findIndex((line) => line.sku === sku)]}>
          <b>{quantity} ×</b> {item}
        </Pictured>
      ))}
      {answers.map(({ label, answer }) => (
        <p key={label}>
          {label}: {answer}
        </p>
      ))}
    </article>
  );
}
