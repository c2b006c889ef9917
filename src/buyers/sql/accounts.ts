import { hash } from 'node:crypto';
import { buyerTagOf } from '../../admission/buyer-tag.ts';
import { buyerIdOfAccount } from '../../contract/buyer-ids.ts';
import type { Store, Tables } from '../../platform/sql/store.ts';
import { insertUnlessTaken } from '../../platform/sql/store.ts';
import { mailboxHashOf } from '../mailbox.ts';

export const SIGN_OUTS_PER_PAGE = 10_000;

export const nameHashOf = (buyer: string) => hash('sha256', buyer);

export function createAccount(store: Store, buyer: string, passwordHash: string, now: number): Promise<boolean> {
  const account = { nameHash: nameHashOf(buyer), name: buyer, passwordHash, createdAt: now };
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
    const used = await trx
      .deleteFrom('sign_in_codes')
      .where('mailboxHash', '=', mailboxHash)
      .where('nonce', '=', nonce)
      .executeTakeFirst();
    if (Number(used.numDeletedRows) === 0) return null;
    const account = await dialect
      .forUpdate(trx.selectFrom('accounts').selectAll().where('nameHash', '=', nameHash))
      .executeTakeFirst();
    if (!account?.verifiedAt) await trx.insertInto('mailboxes').values({ mailboxHash, address }).execute();
    if (!account) {
      await trx
        .insertInto('accounts')
        .values({ nameHash, name: buyer, passwordHash: newHash ?? '', createdAt: now, verifiedAt: now })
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
    if (!keepsPassword)
      await trx
        .insertInto('sign_outs')
        .values({ at: now, buyerTag: buyerTagOf(buyer) })
        .execute();
    return { endedSessions: !keepsPassword };
  });
}

export function listSignOuts({ db }: Store, since: number): Promise<Tables['sign_outs'][]> {
  return db
    .selectFrom('sign_outs')
    .selectAll()
    .where('at', '>=', since)
    .orderBy('at')
    .limit(SIGN_OUTS_PER_PAGE)
    .execute();
}
