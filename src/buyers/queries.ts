import type { Bound } from '../platform/sql/queries.ts';
import { createAccount, listSignOuts, readAccount, verifyAccount } from './sql/accounts.ts';
import { countTry, pruneSignIns, readCode, renewCode } from './sql/codes.ts';

declare module '../platform/sql/store.ts' {
  interface Tables {
    /** An account that has no password has an empty hash. A verified one is named by its address. */
    accounts: { nameHash: string; name: string; passwordHash: string; createdAt: number; verifiedAt?: number | null };
    /** Leads from any alias to the address that was verified first. */
    mailboxes: { mailboxHash: string; address: string };
    /** A code is derived from its nonce and a secret, so this table alone signs nobody in. */
    sign_in_codes: {
      mailboxHash: string;
      address: string;
      nonce: string;
      expiresAt: number;
      tries: number;
      sends: number;
      sentAt: number;
    };
    /** Each row ends the sessions that a buyer began before it. */
    sign_outs: { at: number; buyerTag: string };
  }
}

export const BUYER_QUERIES = {
  createAccount,
  readAccount,
  verifyAccount,
  listSignOuts,
  renewCode,
  readCode,
  countTry,
  pruneSignIns,
};
export type BuyerQueries = Bound<typeof BUYER_QUERIES>;
