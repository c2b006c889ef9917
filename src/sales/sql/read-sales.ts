import { pick } from '../../platform/pick.ts';
import type { Db, Store } from '../../platform/sql/store.ts';
import type { Sale, Stock, Terms } from '../sale.ts';
import { saleKeyOf } from '../sale-key.ts';
import { PAUSED_BY_RESTORE, type SaleRow } from '../tables.ts';
import { selectItemRows } from './item-rows.ts';
import { selectSaleIds, selectSaleRow } from './sale-row.ts';

export interface LedgerStock extends Stock {
  revision: number;
  stockVersion: number;
}

const SUMMARY_TERMS = [
  'name',
  'opensAt',
  'closesAt',
  'timeZone',
  'entry',
  'beacon',
  'rehearsal',
  'listed',
  'draft',
  'archived',
  'series',
] as const;

export type SaleSummary = Pick<Sale, 'id' | 'edition' | 'paused' | (typeof SUMMARY_TERMS)[number]> & {
  revision: number;
  isSite: boolean;
};

export async function selectSale(db: Db, row: SaleRow): Promise<Sale> {
  const query = db.selectFrom('item_details').select(['item', 'details']).where('saleKey', '=', row.saleKey);
  const items = await query.orderBy('item').execute();
  return {
    id: row.id,
    ...row.terms,
    numberPrefix: row.numberPrefix ?? undefined,
    edition: row.edition,
    createdAt: row.createdAt,
    paused: row.paused > 0,
    isDrawHeld: row.paused === PAUSED_BY_RESTORE || undefined,
    items: items.map(({ item, details }) => ({ item, ...JSON.parse(details) })),
  };
}

export function readSale({ dialect }: Store, saleId: string): Promise<Sale | null> {
  return dialect.snapshot(async (trx) => {
    const row = await selectSaleRow(trx, saleId);
    return row ? selectSale(trx, row) : null;
  });
}

export async function selectStock(db: Db, saleId: string): Promise<LedgerStock> {
  const { revision = 0, stockVersion = 0 } = (await selectSaleRow(db, saleId)) ?? {};
  const rows = await selectItemRows(db, saleKeyOf(saleId));
  const items = rows.map(({ item, stock, held, sold }) => ({ item, stock, queued: 0, held, sold }));
  return { revision, stockVersion, items };
}

export function readStock({ dialect }: Store, saleId: string): Promise<LedgerStock> {
  return dialect.snapshot((trx) => selectStock(trx, saleId));
}

export async function listSaleIds({ dialect }: Store): Promise<string[]> {
  return [...(await dialect.snapshot((trx) => selectSaleIds(trx))).values()];
}

/** Lists the sales that close after the given time, the latest first. */
export async function listSales(
  { dialect }: Store,
  closingAfter: number,
  only: { archived?: boolean; series?: string | undefined } = {},
): Promise<SaleSummary[]> {
  const rows = await dialect.snapshot((trx) => {
    let query = trx
      .selectFrom('sales')
      .select(['id', 'terms', 'edition', 'revision', 'paused'])
      .where('closesAt', '>', closingAfter);
    // A series leaves a thousand sales a year, so SQL picks from the JSON. A seller's own text has its quotation marks escaped there.
    if (only.archived !== undefined)
      query = query.where('terms', only.archived ? 'like' : 'not like', '%"archived":true%');
    if (only.series) query = query.where('id', 'like', `${only.series}-%`);
    return query.orderBy('closesAt', 'desc').execute();
  });
  const sales = rows.map(({ terms: json, paused, ...row }) => {
    const terms: Terms = JSON.parse(json);
    return { ...row, ...pick(terms, SUMMARY_TERMS), paused: paused > 0, isSite: Boolean(terms.site) };
  });
  return only.series ? sales.filter(({ series }) => series?.id === only.series) : sales;
}
