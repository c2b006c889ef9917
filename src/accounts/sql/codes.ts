import { sql } from 'kysely';
import { mailboxHashOf } from '../../buyers/mailbox.ts';
import { isPhoneNumber } from '../../buyers/phone.ts';
import { newId } from '../../platform/chance.ts';
import type { Db, Store, Tables } from '../../platform/sql/store.ts';
import { insertUnlessTaken } from '../../platform/sql/store.ts';
import { selectVerifiedAddress } from './accounts.ts';

export const CODE_LASTS_MS = 30 * 60_000;
/** Aliyun's templates take no code of over six digits. The tries leave all guessers together one chance in 30,000 at best. */
export const rulesOfCode = (address: string) =>
  isPhoneNumber(address) ? { digits: 6, maxTries: 30 } : { digits: 8, maxTries: 1000 };
const QUICK_SENDS = 3;
const BETWEEN_QUICK_SENDS_MS = 60_000;
const FORGET_AFTER_MS = 86_400_000;

type CodeRow = Tables['sign_in_codes'];

const pauseAfter = (sends: number) => (sends < QUICK_SENDS ? BETWEEN_QUICK_SENDS_MS : CODE_LASTS_MS);

const rowOf = (db: Db, mailboxHash: string) =>
  db.selectFrom('sign_in_codes').selectAll().where('mailboxHash', '=', mailboxHash);

/**
 * Gives the address to send a code to now, unless the mailbox has had one too recently, and when it may have the next.
 * A valid nonce is kept whatever
 * the spelling, so a stranger who asks for codes can neither flood the mailbox nor spoil the one that its owner holds.
 */
export async function renewCode(
  { db, dialect, chance }: Store,
  typedAddress: string,
  now: number,
): Promise<{ address: string | null; nextAt: number }> {
  const mailboxHash = mailboxHashOf(typedAddress);
  const blank = { mailboxHash, address: '', nonce: '', expiresAt: 0, tries: 0, sends: 0, sentAt: 0 };
  await insertUnlessTaken(dialect, db.insertInto('sign_in_codes').values(blank));
  return dialect.write(async (trx) => {
    const last = await dialect.forUpdate(rowOf(trx, mailboxHash)).executeTakeFirst();
    if (!last || Math.abs(now - last.sentAt) < pauseAfter(last.sends))
      return { address: null, nextAt: Math.min(now, last?.sentAt ?? now) + pauseAfter(last?.sends ?? 0) };
    // The code goes to the address that was verified, in case this one is no alias of it after all.
    const address = (await selectVerifiedAddress(trx, mailboxHash)) ?? typedAddress;
    const isValid = now < last.expiresAt && last.tries < rulesOfCode(address).maxTries;
    const { nonce, tries } = isValid ? last : { nonce: newId(chance), tries: 0 };
    const next = { address, nonce, tries, expiresAt: now + CODE_LASTS_MS, sends: last.sends + 1, sentAt: now };
    await trx.updateTable('sign_in_codes').set(next).where('mailboxHash', '=', mailboxHash).execute();
    return { address, nextAt: now + pauseAfter(next.sends) };
  });
}

/** Gives the mailbox's row, also if its code has run out. */
export function readCode({ dialect }: Store, mailboxHash: string): Promise<CodeRow | null> {
  return dialect.snapshot(async (trx) => (await rowOf(trx, mailboxHash).executeTakeFirst()) ?? null);
}

/** Gives the code to compare a try with, unless it has run out or has had all its tries. */
export async function countTry(store: Store, address: string, now: number): Promise<CodeRow | null> {
  const mailboxHash = mailboxHashOf(address);
  const counting = store.db
    .updateTable('sign_in_codes')
    .set({ tries: sql`tries + 1` })
    .where('mailboxHash', '=', mailboxHash);
  const { numUpdatedRows } = await counting
    .where('tries', '<', rulesOfCode(address).maxTries)
    .where('expiresAt', '>', now)
    .executeTakeFirst();
  return Number(numUpdatedRows) > 0 ? readCode(store, mailboxHash) : null;
}

export async function pruneCodes({ db }: Store, now: number): Promise<void> {
  await db
    .deleteFrom('sign_in_codes')
    .where('sentAt', '<', now - FORGET_AFTER_MS)
    .execute();
}
