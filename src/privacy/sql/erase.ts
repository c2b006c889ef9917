import { buyerTagOf } from '../../admission/buyer-tag.ts';
import { mailboxHashOf } from '../../buyers/mailbox.ts';
import { nameHashOf } from '../../buyers/sql/accounts.ts';
import { ACCOUNT_PREFIX, buyerIdOfAccount } from '../../contract/buyer-ids.ts';
import type { Entry } from '../../line/entry.ts';
import { hasPlace } from '../../line/entry.ts';
import { inLineTransaction } from '../../line/sql/line-transaction.ts';
import type { Order } from '../../orders/order.ts';
import type { Tags } from '../../orders/order-id.ts';
import { inSaleTransaction } from '../../orders/sql/sale-transaction.ts';
import type { Actor } from '../../orders/transitions.ts';
import type { Store } from '../../platform/sql/store.ts';
import { saleKeyOf } from '../../sales/sale-key.ts';

/** Such an order still needs its buyer, to pay or to be paid back. */
export const isUnfinished = ({ state }: Order) => state === 'queued' || state === 'held' || state === 'refund_due';

export const isEntryErased = ({ buyer, contact }: Pick<Entry, 'buyer' | 'contact'>) => buyer === '' && contact === null;

/**
 * Erases these buyers from their finished orders, and gives those. It is a change like any other, with a new version,
 * so the gate's copy is replaced too.
 */
export function eraseOrders(store: Store, saleId: string, buyers: Tags[], actor: Actor, now: number): Promise<Order[]> {
  return inSaleTransaction(store, saleId, now, async (transaction, trx) => {
    await transaction.load(buyers, []);
    const orders = [...new Set(buyers.map(({ buyerTag }) => buyerTag))]
      .flatMap((buyerTag) => transaction.ordersOf(buyerTag))
      .filter((order) => order.buyer !== '' && !isUnfinished(order));
    if (orders.length === 0) return [];
    for (const order of orders) transaction.change(order, { buyer: '', contact: null }, actor, now);
    await trx
      .deleteFrom('order_details')
      .where('saleKey', '=', saleKeyOf(saleId))
      .where(
        'buyerTag',
        'in',
        orders.map(({ buyerTag }) => buyerTag),
      )
      .where(
        'orderTag',
        'in',
        orders.map(({ orderTag }) => orderTag),
      )
      .execute();
    return orders;
  });
}

/** An entry keeps its entrant and its choice, so the draw and the demand can still be checked. It loses its place. */
export function eraseEntries(store: Store, saleId: string, numbers: number[], now: number): Promise<void> {
  return inLineTransaction(store, saleId, now, async (line) => {
    for (const entry of (await line.loadNumbers(numbers)).values()) {
      const state = hasPlace(entry) ? 'erased' : entry.state;
      line.change(entry, { buyer: '', contact: null, network: null, turn: null, state });
    }
  });
}

/** Deletes a built-in account with its address and its code, and ends its sessions. */
export function eraseAccount({ dialect }: Store, buyer: string, now: number): Promise<void> {
  const mailboxHash = mailboxHashOf(buyer.slice(ACCOUNT_PREFIX.length));
  return dialect.write(async (trx) => {
    await trx.deleteFrom('accounts').where('nameHash', '=', nameHashOf(buyer)).execute();
    await trx.deleteFrom('sign_in_codes').where('mailboxHash', '=', mailboxHash).execute();
    // The mailbox may lead to another account, of which this one is an unverified alias.
    const mailbox = await trx
      .selectFrom('mailboxes')
      .selectAll()
      .where('mailboxHash', '=', mailboxHash)
      .executeTakeFirst();
    if (mailbox && buyerIdOfAccount(mailbox.address) === buyer) {
      await trx.deleteFrom('mailboxes').where('mailboxHash', '=', mailboxHash).execute();
    }
    await trx
      .insertInto('sign_outs')
      .values({ at: now, buyerTag: buyerTagOf(buyer) })
      .execute();
  });
}
