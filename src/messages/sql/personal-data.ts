import { isMeant, mayMention } from '../../buyers/clues.ts';
import { readContact } from '../../buyers/contact.ts';
import { buyerIdOfAccount } from '../../contract/buyer-ids.ts';
import type { Clue } from '../../feature/personal-data.ts';
import type { Store } from '../../platform/sql/store.ts';
import type { MessageRow } from '../tables.ts';

const ROWS_PER_PAGE = 500;

/** Someone who has only asked for a code has no account yet, and is known by the id that it would have. */
export async function findAccountsOfCodes({ dialect }: Store, clue: Clue): Promise<string[]> {
  const rows = await dialect.snapshot((trx) =>
    trx
      .selectFrom('messages')
      .select('contact')
      .where('type', '=', 'sign_in')
      .where(mayMention(['contact'], clue))
      .execute(),
  );
  return rows
    .map(({ contact }) => readContact(contact).to)
    .filter((address) => isMeant(clue, address))
    .map(buyerIdOfAccount);
}

export function messagesOfBuyer({ dialect }: Store, buyerTag: string): Promise<MessageRow[]> {
  return dialect.snapshot((trx) => trx.selectFrom('messages').selectAll().where('buyerTag', '=', buyerTag).execute());
}

/** Gives some of them. */
export function messagesOfSale({ dialect }: Store, saleId: string): Promise<{ id: string }[]> {
  return dialect.snapshot((trx) =>
    trx.selectFrom('messages').select('id').where('sale', '=', saleId).limit(ROWS_PER_PAGE).execute(),
  );
}

export async function deleteMessages({ db }: Store, ids: string[]): Promise<void> {
  if (ids.length > 0) await db.deleteFrom('messages').where('id', 'in', ids).execute();
}
