import { contactOf, emailIn, readContact } from '../../buyers/contact.ts';
import type { Details } from '../../contract/details.ts';
import { type Refusal, refuse } from '../../contract/refusals.ts';
import type { Db, Store } from '../../platform/sql/store.ts';
import { isEmpty } from '../../platform/sql/store.ts';
import { saleKeyOf } from '../../sales/sale-key.ts';
import { isErased, NO_SUCH_ORDER, wrongState } from '../order.ts';
import type { Tags } from '../order-id.ts';
import { inSaleTransaction } from './sale-transaction.ts';

export function saveDetails(
  store: Store,
  saleId: string,
  tags: Tags,
  details: Details,
  from: { isStaff?: boolean; languages?: string | undefined; hasMail?: boolean },
  now: number,
): Promise<Refusal | { seq: number }> {
  const key = { saleKey: saleKeyOf(saleId), buyerTag: tags.buyerTag, orderTag: tags.orderTag };
  return inSaleTransaction(store, saleId, now, async (transaction, trx) => {
    await transaction.load([tags], []);
    const order = transaction.find(tags);
    if (!order) return NO_SUCH_ORDER;
    const [given] = await selectDetails(trx, saleId, [tags]);
    if (isErased(order)) return refuse('wrong_state', "The order's buyer has been erased.");
    // The seller may have sent the parcel of a paid order already, so only they can correct it.
    if (!from.isStaff && order.state !== 'held' && (order.state !== 'paid' || given)) return wrongState(order);
    const languages = from.isStaff ? readContact(order.contact ?? '').language : from.languages;
    // A buyer whose token has no address gets their mail at the one that they give here.
    if (details.email && from.hasMail && (!order.contact || emailIn(order.contact) === given?.email)) {
      const update = trx.updateTable('orders').set({ contact: contactOf(details.email, languages) });
      await update.where('saleKey', '=', key.saleKey).where('seq', '=', order.seq).execute();
    }
    await trx
      .deleteFrom('order_details')
      .where(({ and }) => and(key))
      .execute();
    await trx
      .insertInto('order_details')
      .values({ ...key, details: JSON.stringify(details) })
      .execute();
    return { seq: order.seq };
  });
}

/** Gives each order's details, or null if it has none. */
export async function selectDetails(db: Db, saleId: string, orders: Tags[]): Promise<(Details | null)[]> {
  if (orders.length === 0) return [];
  const ofSale = db
    .selectFrom('order_details')
    .select(['orderTag', 'details'])
    .where('saleKey', '=', saleKeyOf(saleId));
  const rows = await ofSale
    .where(
      'buyerTag',
      'in',
      orders.map(({ buyerTag }) => buyerTag),
    )
    .execute();
  const byOrder = new Map(rows.map(({ orderTag, details }) => [orderTag, details]));
  return orders.map(({ orderTag }) => JSON.parse(byOrder.get(orderTag) ?? 'null'));
}

export function readDetails({ dialect }: Store, saleId: string, orders: Tags[]): Promise<(Details | null)[]> {
  return dialect.snapshot((trx) => selectDetails(trx, saleId, orders));
}

export async function hasDetails({ db }: Store, saleId: string): Promise<boolean> {
  return !(await isEmpty(db.selectFrom('order_details').select('orderTag').where('saleKey', '=', saleKeyOf(saleId))));
}
