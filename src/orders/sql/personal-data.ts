import { isMeant, mayMention } from '../../buyers/clues.ts';
import { addressIn } from '../../buyers/contact.ts';
import type { Details } from '../../contract/details.ts';
import type { Clue } from '../../feature/personal-data.ts';
import type { Db, Store } from '../../platform/sql/store.ts';
import { saleKeyOf } from '../../sales/sale-key.ts';
import { selectSaleVersions } from '../../sales/sql/sale-row.ts';
import type { Order } from '../order.ts';
import { parseOrderId, type Tags } from '../order-id.ts';
import { parseOrderNumber } from '../order-number.ts';
import { type Actor, isMade, refundsOf } from '../refund.ts';
import { selectOrdersBySeq, selectOrdersOfBuyers } from './read-orders.ts';
import { inSaleTransaction } from './sale-transaction.ts';

const ROWS_PER_PAGE = 500;

/** Such an order still needs its buyer, to pay or to be paid back. A dispute is settled with their bank instead. */
export const isUnfinished = (order: Order) =>
  ['queued', 'held'].includes(order.state) ||
  (order.state === 'refund_due' && !order.disputed) ||
  !refundsOf(order).every((refund) => isMade(refund) || (refund.extra ?? order).disputed);

/** Finds buyers by an order's id or number, or by an address or a phone number in their orders and details. */
export function findBuyersOfOrders({ dialect }: Store, clue: Clue): Promise<string[]> {
  return dialect.snapshot(async (trx) => {
    const orders: Pick<Order, 'buyer'>[] = clue.kind === 'mailbox' ? await selectByMailbox(trx, clue) : [];
    const tagged = clue.kind === 'text' ? [] : await selectByDetails(trx, clue);
    const named = parseOrderId(clue.text);
    if (named) tagged.push({ saleKey: saleKeyOf(named.sale), buyerTag: named.tags.buyerTag });
    for (const { saleKey, buyerTag } of tagged)
      orders.push(...(await selectOrdersOfBuyers(dialect, trx, saleKey, [buyerTag])));
    for (const sale of clue.kind === 'text' ? await selectSaleVersions(trx) : []) {
      const seq = parseOrderNumber(sale, clue.text);
      if (seq) orders.push(...(await selectOrdersBySeq(trx, sale.saleKey, [seq])).values());
    }
    return orders.map(({ buyer }) => buyer);
  });
}

async function selectByMailbox(db: Db, clue: Clue) {
  const rows = await db
    .selectFrom('orders')
    .select(['buyer', 'contact'])
    .where(mayMention(['buyer', 'contact'], clue))
    .execute();
  return rows.filter(({ buyer, contact }) => isMeant(clue, buyer) || isMeant(clue, addressIn(contact)));
}

async function selectByDetails(db: Db, clue: Clue): Promise<{ saleKey: number; buyerTag: string }[]> {
  const rows = await db
    .selectFrom('order_details')
    .selectAll()
    .where(mayMention(['details'], clue))
    .execute();
  return rows.filter(({ details }) =>
    isMeant(clue, (JSON.parse(details) as Details)[clue.kind === 'phone' ? 'phone' : 'email']),
  );
}

export function pageNamedOrders({ db }: Store, saleId: string, after: number): Promise<(Tags & { seq: number })[]> {
  const query = db
    .selectFrom('orders')
    .select(['seq', 'buyerTag', 'orderTag'])
    .where('saleKey', '=', saleKeyOf(saleId));
  return query.where('seq', '>', after).where('buyer', '!=', '').orderBy('seq').limit(ROWS_PER_PAGE).execute();
}

/**
 * Erases these buyers from their finished orders, and gives those. It is a change like any other, with a new version,
 * so the gate's copy is replaced too.
 */
export function eraseOrders(store: Store, saleId: string, buyers: Tags[], actor: Actor, now: number): Promise<Order[]> {
  return inSaleTransaction(store, saleId, now, async (transaction, trx) => {
    await transaction.load(buyers, []);
    const buyerTags = [...new Set(buyers.map(({ buyerTag }) => buyerTag))];
    const orders = buyerTags
      .flatMap((buyerTag) => transaction.ordersOf(buyerTag))
      .filter((order) => order.buyer !== '' && !isUnfinished(order));
    if (orders.length === 0) return [];
    for (const order of orders) {
      // A tracking number leads to an address.
      const untracked = order.shipment && {
        shipment: JSON.stringify({ shippedAt: JSON.parse(order.shipment).shippedAt }),
      };
      transaction.change(order, { buyer: '', contact: null, ...untracked }, actor, now);
    }
    const orderTags = orders.map(({ orderTag }) => orderTag);
    const ofSale = trx.deleteFrom('order_details').where('saleKey', '=', saleKeyOf(saleId));
    await ofSale.where('buyerTag', 'in', buyerTags).where('orderTag', 'in', orderTags).execute();
    return orders;
  });
}
