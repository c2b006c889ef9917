import type { Contact } from '../admission/contact.ts';
import { readContact } from '../admission/contact.ts';
import type { BuyerData } from '../contract/privacy.ts';
import { formatTime } from '../contract/time.ts';
import { parseChoice } from '../line/entry.ts';
import { viewMessage } from '../messages/routes.ts';
import { viewOrder } from '../orders/order.ts';
import type { Catalog } from '../sales/catalog.ts';
import { findSaleOrDraft } from '../sales/find-sale.ts';
import { viewAction } from '../staff/routes/actions.ts';
import type { Copies } from './sql/copies.ts';
import type { BuyerRecords } from './sql/read-buyer.ts';

const emailIn = (contact: Contact | null) => contact && readContact(contact).email;

export async function viewBuyer(
  catalog: Catalog,
  buyer: string,
  records: BuyerRecords,
  copies: Copies,
): Promise<BuyerData> {
  const { account } = records;
  const orders = records.orders.map(async ({ saleId, order, details }) => ({
    ...viewOrder(await findSaleOrDraft(catalog, saleId), order),
    email: emailIn(order.contact),
    details,
  }));
  const entries = records.entries.map(async ({ saleId, entry }) => {
    const { items } = await findSaleOrDraft(catalog, saleId);
    return {
      sale: saleId,
      entrant: entry.entrant,
      state: entry.state,
      lines: parseChoice(entry.choice).map(({ item, quantity }) => ({ sku: items[item]?.sku ?? '', quantity })),
      email: emailIn(entry.contact),
      network: entry.network,
      joinedAt: entry.joinedAt ? formatTime(entry.joinedAt) : null,
    };
  });
  return {
    buyer,
    account: account && {
      createdAt: formatTime(account.createdAt),
      isVerified: Boolean(account.verifiedAt),
      hasPassword: account.passwordHash !== '',
    },
    orders: await Promise.all(orders),
    entries: await Promise.all(entries),
    reminders: records.reminders.map(({ saleId, contact }) => ({ sale: saleId, email: emailIn(contact) })),
    messages: copies.messages.map(viewMessage),
    deliveries: copies.deliveries.map(({ id, state, body }) => ({ id, state, event: JSON.parse(body) })),
    deadLetters: copies.deadLetters.map(({ letter }) => JSON.parse(letter)),
    actions: copies.actions.map(viewAction),
  };
}
