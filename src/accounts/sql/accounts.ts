import { hash } from 'node:crypto';
import { buyerTagOf } from '../../buyers/buyer-tag.ts';
import { mailboxHashOf, readAddress } from '../../buyers/mailbox.ts';
import { isPhoneNumber } from '../../buyers/phone.ts';
import { insertSignOut } from '../../buyers/queries.ts';
import { ACCOUNT_PREFIX, buyerIdOfAccount } from '../../contract/buyer-ids.ts';
import type { Db, Store, Tables } from '../../platform/sql/store.ts';
import { insertUnlessTaken } from '../../platform/sql/store.ts';

const nameHashOf = (buyer: string) => hash('sha256', buyer);

export function mailboxHashOfAccount(buyer: string): string | null {
  const name = buyer.slice(ACCOUNT_PREFIX.length);
  const address = isPhoneNumber(name) ? name : readAddress(name);
  return address ? mailboxHashOf(address) : null;
}

export async function selectVerifiedAddress(db: Db, mailboxHash: string): Promise<string | undefined> {
  return (await db.selectFrom('mailboxes').select('address').where('mailboxHash', '=', mailboxHash).executeTakeFirst())
    ?.address;
}

/** Lists the verified one first, and then the oldest. Only a mailbox that was registered before format 11 has many. */
export async function readAccountsOfMailbox({ dialect }: Store, mailboxHash: string): Promise<Tables['accounts'][]> {
  const accounts = await dialect.snapshot((trx) =>
    trx.selectFrom('accounts').selectAll().where('mailboxHash', '=', mailboxHash).execute(),
  );
  return accounts.sort((a, b) => Number(!a.verifiedAt) - Number(!b.verifiedAt) || a.createdAt - b.createdAt);
}

/** Gives the verified accounts that have one of these numbers. */
export async function findAccountsOfPhones({ dialect }: Store, numbers: string[]): Promise<string[]> {
  const rows = await dialect.snapshot((trx) =>
    trx.selectFrom('mailboxes').select('address').where('mailboxHash', 'in', numbers.map(mailboxHashOf)).execute(),
  );
  return rows.map(({ address }) => buyerIdOfAccount(address));
}

/** Returns false if the name, or another spelling of its mailbox, has an account. */
export async function createAccount(store: Store, buyer: string, passwordHash: string, now: number): Promise<boolean> {
  const mailboxHash = mailboxHashOfAccount(buyer);
  if (mailboxHash && (await readAccountsOfMailbox(store, mailboxHash)).length > 0) return false;
  const account = { nameHash: nameHashOf(buyer), name: buyer, mailboxHash, passwordHash, createdAt: now };
  return insertUnlessTaken(store.dialect, store.db.insertInto('accounts').values(account));
}

export function readAccount({ dialect }: Store, buyer: string): Promise<Tables['accounts'] | null> {
  return dialect.snapshot(
    async (trx) =>
      (await trx.selectFrom('accounts').selectAll().where('nameHash', '=', nameHashOf(buyer)).executeTakeFirst()) ??
      null,
  );
}

export interface Verification {
  address: string;
  nonce: string;
  /** The buyer has shown that they know the password with this hash. */
  knownHash: string | null;
  newHash: string | null;
}

/**
 * Uses a code up, and makes its address a verified account. Anyone may have registered that name before, so a password
 * that the owner has not shown to be theirs ends, with all its sessions. Returns null if the code was used meanwhile.
 */
export function verifyAccount(
  { dialect }: Store,
  { address, nonce, knownHash, newHash }: Verification,
  now: number,
): Promise<{ endedSessions: boolean } | null> {
  const buyer = buyerIdOfAccount(address);
  const [nameHash, mailboxHash] = [nameHashOf(buyer), mailboxHashOf(address)];
  return dialect.write(async (trx) => {
    const verified = await selectVerifiedAddress(trx, mailboxHash);
    if (verified && buyerIdOfAccount(verified) !== buyer) return null;
    const used = await trx
      .deleteFrom('sign_in_codes')
      .where('mailboxHash', '=', mailboxHash)
      .where('nonce', '=', nonce)
      .executeTakeFirst();
    if (Number(used.numDeletedRows) === 0) return null;
    const account = await dialect
      .forUpdate(trx.selectFrom('accounts').selectAll().where('nameHash', '=', nameHash))
      .executeTakeFirst();
    if (!verified) await trx.insertInto('mailboxes').values({ mailboxHash, address }).execute();
    if (!account) {
      await trx
        .insertInto('accounts')
        .values({ nameHash, name: buyer, mailboxHash, passwordHash: newHash ?? '', createdAt: now, verifiedAt: now })
        .execute();
      return { endedSessions: false };
    }
    const keepsPassword = newHash === null && (Boolean(account.verifiedAt) || knownHash === account.passwordHash);
    const passwordHash = keepsPassword ? account.passwordHash : (newHash ?? '');
    await trx
      .updateTable('accounts')
      .set({ passwordHash, verifiedAt: account.verifiedAt ?? now })
      .where('nameHash', '=', nameHash)
      .execute();
    if (!keepsPassword) await insertSignOut(trx, buyerTagOf(buyer), now).execute();
    return { endedSessions: !keepsPassword };
  });
}

/** Deletes a built-in account with its address and its code. */
export function eraseAccount({ dialect }: Store, buyer: string): Promise<void> {
  const mailboxHash = mailboxHashOfAccount(buyer);
  return dialect.write(async (trx) => {
    await trx.deleteFrom('accounts').where('nameHash', '=', nameHashOf(buyer)).execute();
    if (!mailboxHash) return;
    await trx.deleteFrom('sign_in_codes').where('mailboxHash', '=', mailboxHash).execute();
    // The mailbox may lead to another account, of which this one is an unverified alias.
    if (buyerIdOfAccount((await selectVerifiedAddress(trx, mailboxHash)) ?? '') === buyer)
      await trx.deleteFrom('mailboxes').where('mailboxHash', '=', mailboxHash).execute();
  });
}
