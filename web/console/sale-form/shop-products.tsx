import { useState } from 'preact/hooks';
import { SHOP } from '../../../src/contract/own-checkout.ts';
import type { ShopProduct } from '../../../src/contract/payments.ts';
import { useAction, useAdmin, useRead } from '../api.ts';
import { Button, Folded, Outcome, Pictured, Table, usePrice } from '../parts.tsx';
import { useWords } from '../words.ts';
import { useEditing } from './controls.tsx';
import { draftItemOf } from './draft.ts';

/** Each reading costs the shop several calls, so none is repeated unasked. */
const HOURLY_MS = 3_600_000;

export function ShopProducts() {
  const t = useWords();
  const ready = useRead<{ ready: string[] }>('/v1/admin/payment-providers', HOURLY_MS).data?.ready;
  if (!ready?.includes(SHOP)) return null;
  return (
    <Folded title={t.shopProducts.title}>
      <Picker />
    </Folded>
  );
}

function Picker() {
  const t = useWords();
  const admin = useAdmin();
  const price = usePrice();
  const { draft, change } = useEditing();
  const [[typed, sought], setSearch] = useState(['', '']);
  const query = sought && `?${new URLSearchParams({ q: sought })}`;
  const found = useRead<{ currency: string; products: ShopProduct[] }>(`/v1/admin/shop-products${query}`, HOURLY_MS);
  const { currency = '', products } = found.data ?? {};
  const search = () => setSearch([typed, typed.trim()]);

  async function add({ sku, name, price, stock }: ShopProduct) {
    const item = draftItemOf({ sku, name, price, stock: stock === undefined ? undefined : Math.max(0, stock) });
    change(({ items }) => ({ currency, pay: 'here', payWith: [SHOP], asksContact: true, items: [...items, item] }));
    const { url } = await admin.call<{ url?: string }>('POST', '/v1/admin/shop-products/pictures', { json: { sku } });
    change(({ items }) => ({
      items: items.map((each) => (each.key === item.key ? { ...each, imageUrl: url } : each)),
    }));
  }

  return (
    <>
      <p class="fine">{t.shopProducts.hint}</p>
      <p class="actions">
        <input
          aria-label={t.shopProducts.search}
          value={typed}
          onInput={(event) => setSearch([event.currentTarget.value, sought])}
          onKeyDown={(event) => {
            if (event.key !== 'Enter') return;
            // Enter would otherwise save the sale.
            event.preventDefault();
            search();
          }}
        />
        <Button onClick={search}>{t.shopProducts.search}</Button>
      </p>
      <Outcome of={found} />
      <Table
        heads={[t.itemFields.name, t.itemFields.price, t.itemFields.stock, '']}
        keys={products?.map(({ sku }) => sku)}
        rows={products?.map((product) => [
          <Pictured url={product.imageUrl}>{product.name}</Pictured>,
          price(product.price, currency),
          product.stock ?? '∞',
          <Add isAdded={draft.items.some(({ sku }) => sku === product.sku)} onAdd={() => add(product)} />,
        ])}
      />
    </>
  );
}

function Add({ isAdded, onAdd }: { isAdded: boolean; onAdd(): Promise<void> }) {
  const t = useWords();
  const action = useAction();
  return (
    <>
      {isAdded ? t.shopProducts.added : <Button onClick={() => action.run(onAdd)}>{t.shopProducts.add}</Button>}
      <Outcome of={action} />
    </>
  );
}
