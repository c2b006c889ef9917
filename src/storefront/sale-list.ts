import { SLOTS_AHEAD_MS } from '../contract/ceilings.ts';
import type { ListedSale } from '../contract/storefront.ts';
import { formatTime } from '../contract/time.ts';
import type { Clock } from '../platform/clock.ts';
import { freshFor } from '../platform/fresh.ts';
import type { Catalog } from '../sales/catalog.ts';
import type { Sale, Stock } from '../sales/sale.ts';
import { itemsOnOffer, pictureOf, stateOf, totalStock } from '../sales/sale.ts';
import type { SaleSummary } from '../sales/sql/read-sales.ts';
import { sharesOf } from '../sales/status.ts';
import { viewItem } from '../sales/views.ts';

export const MAX_LISTED_SALES = 100;
const FRESH_FOR_MS = 1000;

export interface SaleListParts {
  catalog: Catalog;
  liveSales(): Promise<SaleSummary[]>;
  stock(sale: Sale): Promise<Stock>;
  clock: Clock;
}

/** Gives the public list as JSON, the first to open first. It is worked out once a second, however many ask. */
export function saleList({ catalog, liveSales, stock, clock }: SaleListParts): () => Promise<string> {
  async function load(): Promise<string> {
    const now = clock.now();
    const summaries = (await liveSales())
      .filter(({ listed, draft, rehearsal, closesAt }) => listed && !draft && !rehearsal && closesAt > now)
      // A slot of a series exists early if it has been edited.
      .filter(({ series, opensAt }) => !series || opensAt <= now + SLOTS_AHEAD_MS)
      .sort((a, b) => a.opensAt - b.opensAt || a.id.localeCompare(b.id));
    const sales: ListedSale[] = [];
    for (const { id } of summaries.slice(0, MAX_LISTED_SALES)) {
      const sale = (await catalog.get(id))?.sale;
      if (sale?.listed) sales.push(viewListed(sale, now < sale.opensAt ? undefined : await stock(sale), now));
    }
    return JSON.stringify({ sales });
  }

  return freshFor(FRESH_FOR_MS, clock, load, () => catalog.edits);
}

function viewListed(sale: Sale, stock: Stock | undefined, now: number): ListedSale {
  const { id, name, currency, entry } = sale;
  const items = itemsOnOffer(sale);
  const [cheapest] = items.toSorted((a, b) => a.price - b.price);
  const shown = cheapest && viewItem(cheapest, sale.decimals);
  const { percentHeld = 0, percentPaid = 0 } = stock ? sharesOf(stock) : {};
  return {
    id,
    name,
    imageUrl: pictureOf(sale),
    opensAt: formatTime(sale.opensAt),
    closesAt: formatTime(sale.closesAt),
    currency,
    entry,
    state: stateOf(sale, now),
    price: shown?.price,
    listPrice: shown?.listPrice,
    hasHigherPrices: items.some(({ price }) => price !== cheapest?.price),
    percentGone: stock && totalStock(sale) === 0 ? 100 : percentHeld + percentPaid,
    percentHeld,
  };
}
