import { SHOP } from '../contract/own-checkout.ts';
import { linesOf, takenLinesOf } from '../orders/order.ts';
import { selectOrdersOfBuyers } from '../orders/sql/read-orders.ts';
import { type Payment, referenceOf } from '../payments/payment.ts';
import { pagePaidPayments } from '../payments/sql/read-payments.ts';
import { pagesOf, type Store } from '../platform/sql/store.ts';
import { saleKeyOf } from '../sales/sale-key.ts';
import { selectStock } from '../sales/sql/read-sales.ts';
import { selectSaleVersions } from '../sales/sql/sale-row.ts';

/** No sale can have this id. */
const CURSOR = '*cursor';

/** Says what Flashgate has done about one sale's stock in the shop. */
export interface Reserve {
  /** This is the shop's order that holds the units. */
  orderId?: string | undefined;
  /** The shop is right for this state of the sale. */
  version?: string;
  /** The shop was found to have this stock of each SKU. */
  checked: Record<string, number>;
  /** Each of these orders in the shop has put back what it had to, when the order here was in this state. */
  returned: Record<string, string>;
  isOver?: boolean;
  shortage?: string | undefined;
  fault?: string | undefined;
}

export interface Cursor {
  /** The shop's changes have been read up to this time, by its own clock. */
  upTo?: number;
  fault?: string | undefined;
}

function save({ dialect }: Store, id: string, value: object): Promise<void> {
  return dialect.write(async (trx) => {
    await trx.deleteFrom('shop_sync').where('id', '=', id).execute();
    await trx
      .insertInto('shop_sync')
      .values({ id, json: JSON.stringify(value) })
      .execute();
  });
}

async function read({ dialect }: Store, ids: string[]) {
  if (ids.length === 0) return [];
  const rows = await dialect.snapshot((trx) =>
    trx.selectFrom('shop_sync').selectAll().where('id', 'in', ids).execute(),
  );
  return rows.map(({ id, json }) => [id, JSON.parse(json)] as const);
}

export const saveReserve = (store: Store, saleId: string, reserve: Reserve) => save(store, saleId, reserve);
export const saveShopCursor = (store: Store, cursor: Cursor) => save(store, CURSOR, cursor);
export const readShopCursor = async (store: Store): Promise<Cursor> => (await read(store, [CURSOR]))[0]?.[1] ?? {};
export const readReserves = async (store: Store, saleIds: string[]): Promise<Record<string, Reserve>> =>
  Object.fromEntries(await read(store, saleIds));

export const listVersions = ({ dialect }: Store, closingAfter: number) =>
  dialect.snapshot((trx) => selectSaleVersions(trx, closingAfter));

/** The shop has taken the units of an order that was paid there off its own count, whatever came of the order here. */
export interface Sold {
  orderId: string;
  /** So many of each SKU count as sold here. */
  kept: Record<string, number>;
  isReduced: boolean;
  hasEnded: boolean;
}

export function readBooks({ dialect }: Store, saleId: string) {
  const saleKey = saleKeyOf(saleId);
  return dialect.snapshot(async (trx) => {
    const { items } = await selectStock(trx, saleId);
    const sold: Sold[] = [];
    for await (const page of pagesOf<Payment>((last) => pagePaidPayments(trx, saleKey, SHOP, last?.id ?? ''))) {
      const orders = await selectOrdersOfBuyers(
        dialect,
        trx,
        saleKey,
        page.map(({ buyerTag }) => buyerTag),
      );
      const byReference = new Map(orders.map((order) => [order.paymentReference, order]));
      for (const payment of page) {
        const order = byReference.get(referenceOf(payment));
        const taken = order ? takenLinesOf(order) : [];
        sold.push({
          orderId: payment.chargeId ?? '',
          kept: Object.fromEntries(taken.map(({ sku, quantity }) => [sku, quantity])),
          isReduced: !order || linesOf(order).some(({ quantity }, line) => quantity !== taken[line]?.quantity),
          hasEnded: order?.state !== 'paid',
        });
      }
    }
    return { items, sold };
  });
}
