import { buyerTagOf } from '../../admission/buyer-tag.ts';
import type { OrderState } from '../../contract/order-states.ts';
import type { Store, Tables } from '../../platform/sql/store.ts';
import { saleKeyOf } from '../../sales/sale-key.ts';
import { parseOrderId } from '../order-id.ts';
import { parseOrderNumber } from '../order-number.ts';
import { ORDER_COLUMNS, type StoredOrder } from '../tables.ts';

export const ORDERS_PER_SEARCH = 50;

export interface Search {
  /** This may be an order's id or number, a buyer, or a checkout or payment reference. */
  text?: string | undefined;
  /** This is the buyer's id if the text is the name of a built-in account. */
  account?: string | undefined;
  state?: OrderState | undefined;
  beforeSeq: number;
}

/** Lists the latest first. */
export function searchOrders(
  { dialect }: Store,
  saleId: string,
  { text, account, state, beforeSeq }: Search,
): Promise<StoredOrder[]> {
  return dialect.snapshot(async (trx) => {
    let query = trx.selectFrom('orders').select(ORDER_COLUMNS).where('saleKey', '=', saleKeyOf(saleId));
    if (state) query = query.where('state', '=', state);
    const page = query.where('seq', '<', beforeSeq).orderBy('seq', 'desc').limit(ORDERS_PER_SEARCH);
    if (!text) return page.execute();

    const tags = parseOrderId(text)?.tags;
    const buyers = account ? [text, account] : [text];
    const ofBuyers = await query
      .where('buyerTag', 'in', [...buyers.map(buyerTagOf), ...(tags ? [tags.buyerTag] : [])])
      .execute();
    const found = ofBuyers.filter(
      (order) => order.seq < beforeSeq && (buyers.includes(order.buyer) || order.orderTag === tags?.orderTag),
    );
    const seq = parseOrderNumber(saleId, text);
    if (seq !== undefined) found.push(...(await page.where('seq', '=', seq).execute()));
    if (found.length > 0) return found.sort((a, b) => b.seq - a.seq).slice(0, ORDERS_PER_SEARCH);
    // No index serves this, so it comes last.
    return page.where((is) => is('paymentReference', '=', text).or('checkoutReference', '=', text)).execute();
  });
}

export function changesOfOrder({ dialect }: Store, saleId: string, seq: number): Promise<Tables['order_changes'][]> {
  return dialect.snapshot((trx) =>
    trx
      .selectFrom('order_changes')
      .selectAll()
      .where('saleKey', '=', saleKeyOf(saleId))
      .where('seq', '=', seq)
      .orderBy('version')
      .execute(),
  );
}
