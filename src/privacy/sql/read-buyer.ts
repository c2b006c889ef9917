import { buyerTagOf } from '../../admission/buyer-tag.ts';
import type { Contact } from '../../admission/contact.ts';
import { readAccount } from '../../buyers/sql/accounts.ts';
import type { Details } from '../../contract/details.ts';
import { entrantOf } from '../../line/draw.ts';
import type { Entry } from '../../line/entry.ts';
import { selectByEntrant } from '../../line/sql/read-line.ts';
import { selectDetails } from '../../orders/sql/details.ts';
import { ordersOfBuyerAnywhere } from '../../orders/sql/list-orders.ts';
import type { StoredOrder } from '../../orders/tables.ts';
import type { Store, Tables } from '../../platform/sql/store.ts';
import { isEmpty } from '../../platform/sql/store.ts';
import { saleKeyOf } from '../../sales/sale-key.ts';
import { isEntryErased } from './erase.ts';

/** Holds what the sales and the accounts keep about one buyer. */
export interface BuyerRecords {
  account: Tables['accounts'] | null;
  orders: { saleId: string; order: StoredOrder; details: Details | null }[];
  entries: { saleId: string; entry: Entry }[];
  reminders: { saleId: string; contact: Contact | null }[];
  isBeingRefunded: boolean;
}

export async function readBuyer(store: Store, buyer: string): Promise<BuyerRecords> {
  const buyerTag = buyerTagOf(buyer);
  const account = await readAccount(store, buyer);
  const found = await ordersOfBuyerAnywhere(store, buyer, null);
  return store.dialect.snapshot(async (trx) => {
    const records: BuyerRecords = { account, orders: [], entries: [], reminders: [], isBeingRefunded: false };
    for (const { saleId, order } of found) {
      const [details = null] = await selectDetails(trx, saleId, [order]);
      records.orders.push({ saleId, order, details });
      const refunds = trx.selectFrom('payments').select('id').where('saleKey', '=', saleKeyOf(saleId));
      records.isBeingRefunded ||= !(await isEmpty(
        refunds.where((is) => is.and({ buyerTag, state: 'refunding' as const })),
      ));
    }

    const reminders = await trx.selectFrom('reminders').selectAll().where('buyerTag', '=', buyerTag).execute();
    // Each line names its entrants with a salt of its own, so each is asked apart.
    for (const { id, saleKey, line } of await trx.selectFrom('sales').select(['id', 'saleKey', 'line']).execute()) {
      const reminder = reminders.find((each) => each.saleKey === saleKey);
      if (reminder) records.reminders.push({ saleId: id, contact: reminder.contact });
      if (!line) continue;
      const [entry] = await selectByEntrant(store.dialect, trx, saleKey, [entrantOf(id, buyer, JSON.parse(line).salt)]);
      if (entry && !isEntryErased(entry)) records.entries.push({ saleId: id, entry });
    }
    return records;
  });
}
