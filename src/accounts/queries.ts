import type { Bound } from '../platform/sql/queries.ts';
import type { OwnedTables } from '../platform/sql/store.ts';
import {
  createAccount,
  eraseAccount,
  findAccountsOfPhones,
  readAccount,
  readAccountsOfMailbox,
  verifyAccount,
} from './sql/accounts.ts';
import { countTry, pruneCodes, readCode, renewCode } from './sql/codes.ts';

declare module '../platform/sql/store.ts' {
  interface Tables {
    /** An account that has no password has an empty hash. A verified one is named by its address. */
    accounts: {
      nameHash: string;
      name: string;
      /** An account that is named by an address has this, so that its aliases lead to it. */
      mailboxHash: string | null;
      passwordHash: string;
      createdAt: number;
      verifiedAt?: number | null;
    };
    /** Holds the spelling of each mailbox that was verified first. */
    mailboxes: { mailboxHash: string; address: string };
    /** A code is derived from its nonce, its address and a secret, so this table alone signs nobody in. */
    sign_in_codes: {
      mailboxHash: string;
      /** The latest code went to this spelling. */
      address: string;
      nonce: string;
      expiresAt: number;
      tries: number;
      sends: number;
      sentAt: number;
    };
  }
}

export const tables: OwnedTables = { accounts: 'buyers', mailboxes: 'buyers', sign_in_codes: 'buyers' };
export const queries = {
  createAccount,
  readAccount,
  readAccountsOfMailbox,
  findAccountsOfPhones,
  verifyAccount,
  eraseAccount,
  renewCode,
  readCode,
  countTry,
  pruneCodes,
};
export type AccountQueries = Bound<typeof queries>;
