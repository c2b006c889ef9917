import { useState } from 'preact/hooks';
import type { OrderView, PlaceView, PublicSale } from '../../src/client/index.ts';
import { unitsAllowed } from '../../src/contract/buyer-limits.ts';
import { formatMoney } from '../../src/contract/money.ts';
import { takesUnits } from '../../src/contract/order-states.ts';
import { Price } from './figures.tsx';
import type { Item } from './picker.tsx';
import { useWords } from './words.ts';

const MAX_QUANTITY_OFFERED = 20;

export type Lines = PlaceView['lines'];
export type Basket = ReturnType<typeof useBasket>;

/** Two choices are the same if this is. */
export const signatureOf = (lines: Lines) => JSON.stringify(lines.map(({ sku, quantity }) => [sku, quantity]));

export const describeLine = (sale: PublicSale, { sku, quantity }: Lines[number]) =>
  `${sale.items.find((item) => item.sku === sku)?.name ?? sku} × ${quantity}`;

/** Gives each chosen item a quantity that the buyer's limits allow. */
export function useBasket(sale: PublicSale, chosen: Item[], orders: OrderView[]) {
  const [wanted, setWanted] = useState(new Map<string, number>());
  const taken: Lines = orders.filter(takesUnits).flatMap((order) => order.lines);
  const allowedOf = ({ sku, limitPerBuyer = 1 }: Item, others: Lines) =>
    unitsAllowed({ ofItem: () => limitPerBuyer, ofSale: sale.limitPerBuyer }, sku, [...taken, ...others]);

  const lines: Lines = [];
  const rows = chosen.map((item) => {
    const allowed = Math.min(Math.max(MAX_QUANTITY_OFFERED, wanted.get(item.sku) ?? 0), allowedOf(item, lines));
    const quantity = Math.max(0, Math.min(wanted.get(item.sku) ?? 1, allowed));
    lines.push({ sku: item.sku, quantity });
    return { item, allowed, quantity };
  });
  const minorUnits = rows.reduce(
    (sum, { item, quantity }) => sum + BigInt(item.price.replace('.', '')) * BigInt(quantity),
    BigInt(0),
  );
  return {
    rows,
    lines,
    total: formatMoney(minorUnits, chosen[0]?.price.split('.')[1]?.length ?? 0),
    mayBuyMore: sale.items.length === 0 || sale.items.some((item) => allowedOf(item, []) > 0),
    overLimit: rows.find(({ allowed }) => allowed <= 0)?.item,
    setQuantities: (changed: Lines) =>
      setWanted((former) => new Map([...former, ...changed.map(({ sku, quantity }) => [sku, quantity] as const)])),
  };
}

export function Quantities({ basket: { rows, total, setQuantities }, currency }: { basket: Basket; currency: string }) {
  const words = useWords();
  return (
    <>
      {rows
        .filter(({ allowed }) => allowed > 1)
        .map(({ item: { sku, name }, allowed, quantity }) => (
          <label key={sku} class="line">
            {rows.length > 1 ? name : words.quantity}
            <select
              value={quantity}
              onChange={(event) => setQuantities([{ sku, quantity: Number(event.currentTarget.value) }])}
            >
              {Array.from({ length: allowed }, (_, index) => (
                <option key={index}>{index + 1}</option>
              ))}
            </select>
          </label>
        ))}
      {(rows.length > 1 || (rows[0]?.quantity ?? 0) > 1) && (
        <p class="line">
          <span>{words.total}</span>
          <b>
            <Price amount={total} currency={currency} />
          </b>
        </p>
      )}
    </>
  );
}
