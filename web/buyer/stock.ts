import { STOCK_STATES } from '../../src/contract/stock-states.ts';
import type { StatusView } from '../../src/contract/views.ts';
import type { Basket } from './basket.ts';

export type StockState = StatusView['items'][number]['state'];

/** Gives the state of the best-stocked item. */
export function stockOfSale(status: StatusView | undefined): StockState {
  if (!status?.items.length) return 'available';
  return STOCK_STATES.find((state) => status.items.some((item) => item.state === state)) ?? 'available';
}

/** Finds the picked item that is furthest gone, and one of which fewer are left than were picked. */
export function stockOf(status: StatusView | undefined, { rows }: Basket) {
  const picked = rows.map((row) => {
    const { state = 'available', left = Infinity } = status?.items.find(({ sku }) => sku === row.item.sku) ?? {};
    return { ...row, state, left };
  });
  return {
    ofSale: stockOfSale(status),
    gone: picked.find(({ state }) => state === 'sold_out') ?? picked.find(({ state }) => state === 'all_held'),
    tooFew: picked.find(({ quantity, left }) => left < quantity),
  };
}
