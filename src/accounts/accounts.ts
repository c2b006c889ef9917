import { createHmac } from 'node:crypto';
import { buyerTagOf } from '../buyers/buyer-tag.ts';
import { provedBy } from '../buyers/contact.ts';
import type { Identity } from '../buyers/identity.ts';
import { mailboxHashOf } from '../buyers/mailbox.ts';
import type { SignOuts } from '../buyers/sign-outs.ts';
import { ACCOUNT_PREFIX, buyerIdOfAccount } from '../contract/buyer-ids.ts';
import type { Refusal } from '../contract/refusals.ts';
import { refuse } from '../contract/refusals.ts';
import { bareEmail, plainText } from '../contract/typed-text.ts';
import { hashPassword, isPassword } from '../platform/passwords.ts';
import type { Keyring } from '../platform/secrets.ts';
import { deriveKeys, sameSecret } from '../platform/secrets.ts';
import type { AccountQueries } from './queries.ts';
import { mailboxHashOfAccount } from './sql/accounts.ts';
import { rulesOfCode } from './sql/codes.ts';

const WRONG_PASSWORD = refuse('unauthenticated', 'The name or the password is wrong.');
const WRONG_CODE = refuse('unauthenticated', 'The code is wrong, used or too old.');

export type SignedInAccount = Pick<Identity, 'buyer' | 'email' | 'phone'>;

export interface CodeAnswer {
  code: string;
  password?: string | undefined;
  newPassword?: string | undefined;
}

/** Keeps accounts for a seller who has no shop to sign buyers in. */
export class Accounts {
  readonly #queries: AccountQueries;
  readonly #signOuts: SignOuts;
  readonly #codeKeys: Keyring;

  constructor(queries: AccountQueries, signOuts: SignOuts, secret: Keyring) {
    this.#queries = queries;
    this.#signOuts = signOuts;
    this.#codeKeys = deriveKeys(secret, 'sign-in codes');
  }

  async signUp(buyer: string, password: string, now: number): Promise<SignedInAccount | Refusal> {
    const isNew = await this.#queries.createAccount(buyer, await hashPassword(password), now);
    return isNew ? { buyer } : refuse('name_taken');
  }

  /** An older account's name keeps whatever was pasted along with it, so the exact text is tried before its mailbox. */
  async logIn(name: string, password: string): Promise<SignedInAccount | Refusal> {
    const tidyId = buyerIdOfAccount(bareEmail(name));
    const mailboxHash = mailboxHashOfAccount(tidyId);
    const named =
      (await this.#queries.readAccount(buyerIdOfAccount(name))) ?? (await this.#queries.readAccount(tidyId));
    const [ofMailbox] = mailboxHash ? await this.#queries.readAccountsOfMailbox(mailboxHash) : [];
    const accounts = named && ofMailbox && named.name !== ofMailbox.name ? [named, ofMailbox] : [named ?? ofMailbox];
    for (const account of accounts) {
      if (!(await isPassword(password, account?.passwordHash)) || !account) continue;
      return {
        buyer: account.name,
        ...(account.verifiedAt ? provedBy(account.name.slice(ACCOUNT_PREFIX.length)) : {}),
      };
    }
    return WRONG_PASSWORD;
  }

  async isKnown(address: string): Promise<boolean> {
    return (await this.#queries.readAccountsOfMailbox(mailboxHashOf(address))).length > 0;
  }

  /** Gives the code to send to an address, unless it has been used or has run out. */
  async codeFor(address: string, now: number): Promise<string | undefined> {
    const row = await this.#queries.readCode(mailboxHashOf(address));
    return row && now < row.expiresAt ? codeOf(this.#codeKeys[0], row.nonce, address) : undefined;
  }

  async logInWithCode(
    typedAddress: string,
    { code, password, newPassword }: CodeAnswer,
    now: number,
  ): Promise<SignedInAccount | Refusal> {
    const row = await this.#queries.countTry(typedAddress, now);
    const digits = plainText(code).replace(/\D/g, '');
    if (!row) return WRONG_CODE;
    const { nonce } = row;
    const address = [row.address, typedAddress].find((spelling) =>
      this.#codeKeys.some((key) => sameSecret(digits, codeOf(key, nonce, spelling))),
    );
    if (!address) return WRONG_CODE;
    const buyer = buyerIdOfAccount(address);
    const knownHash = password ? ((await this.#queries.readAccount(buyer))?.passwordHash ?? null) : null;
    // The code is left unused, so that the buyer can correct the password or do without it.
    if (password && knownHash && !(await isPassword(password, knownHash)))
      return refuse('forbidden', 'The password is wrong.');
    const newHash = newPassword ? await hashPassword(newPassword) : null;
    const verified = await this.#queries.verifyAccount({ address, nonce, knownHash, newHash }, now);
    if (verified?.endedSessions) this.#signOuts.note(buyerTagOf(buyer), now);
    return verified ? { buyer, ...provedBy(address) } : WRONG_CODE;
  }
}

/** Each spelling has its own code, because some mail servers give what looks like an alias to another person. */
function codeOf(key: string, nonce: string, address: string): string {
  const digest = createHmac('sha256', key).update(`${nonce} ${address.toLowerCase()}`).digest();
  const { digits } = rulesOfCode(address);
  return String(digest.readUIntBE(0, 6)).slice(-digits).padStart(digits, '0');
}
