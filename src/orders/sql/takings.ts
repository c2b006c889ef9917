import { sql } from 'kysely';
import { pagesOf, type Store } from '../../platform/sql/store.ts';
import type { Terms } from '../../sales/sale.ts';
import { saleKeyOf } from '../../sales/sale-key.ts';
import { moneyOf } from '../money.ts';
import { ORDER_COLUMNS, type StoredOrder } from '../tables.ts';
import { hasState, IS_TO_SHIP } from './search-orders.ts';

const ORDERS_PER_PAGE = 1000;

/** Counts a sale's orders, and adds up what has been kept for them in minor units, as the report does. */
export function readTakings({ dialect }: Store, saleId: string, sale: Pick<Terms, 'currency' | 'decimals'>) {
  return dialect.snapshot(async (trx) => {
    const ofSale = trx.selectFrom('orders').where('saleKey', '=', saleKeyOf(saleId));
    const groups = await ofSale
      .select(({ fn }) => [
        'state',
        'unitPrice',
        'shippingFee',
        fn.countAll().as('orders'),
        fn.sum(sql<number>`case when ${IS_TO_SHIP} then 1 else 0 end`).as('toShip'),
        fn.sum('quantity').as('units'),
      ])
      .groupBy(['state', 'unitPrice', 'shippingFee'])
      .execute();
    const takings = { orders: 0, unshipped: 0, kept: 0n };
    for (const { state, unitPrice, shippingFee, orders, toShip, units } of groups) {
      if (state !== 'rejected') takings.orders += Number(orders);
      if (state !== 'paid') continue;
      takings.unshipped += Number(toShip);
      takings.kept += BigInt(unitPrice) * BigInt(units) + BigInt(shippingFee ?? 0) * BigInt(orders);
    }

    // SQL has added each order's first line and its fee. That is all of it, except for these.
    const isUnusual = sql<boolean>`(${sql.join(
      ['moreLines', 'refunds', 'disputed'].map((column) => sql`${sql.ref(column)} is not null`),
      sql` or `,
    )})`;
    const unusual = ofSale
      .select(ORDER_COLUMNS)
      .where(hasState('paid'))
      .where(isUnusual)
      .orderBy('seq')
      .limit(ORDERS_PER_PAGE);
    for await (const page of pagesOf<StoredOrder>((last) => unusual.where('seq', '>', last?.seq ?? 0).execute())) {
      for (const order of page)
        takings.kept +=
          moneyOf(order, sale).kept - BigInt(order.unitPrice) * BigInt(order.quantity) - BigInt(order.shippingFee ?? 0);
    }
    return { ...takings, kept: String(takings.kept) };
  });
}

export function itemsInOrders({ dialect }: Store, saleId: string): Promise<number[]> {
  return dialect.snapshot(async (trx) => {
    const rows = await trx
      .selectFrom('orders')
      .select(['item', 'moreLines'])
      .distinct()
      .where('saleKey', '=', saleKeyOf(saleId))
      .execute();
    const lines = rows.flatMap((row): { item: number }[] => [row, ...JSON.parse(row.moreLines ?? '[]')]);
    return [...new Set(lines.map(({ item }) => item))];
  });
}
