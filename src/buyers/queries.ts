import type { Bound } from '../platform/sql/queries.ts';
import type { Tables } from '../platform/sql/store.ts';
import { insertUnlessTaken, type Store } from '../platform/sql/store.ts';

function createAccount(store: Store, account: Tables['accounts']): Promise<boolean> {
  return insertUnlessTaken(store.dialect, store.db.insertInto('accounts').values(account));
}

async function readPasswordHash({ dialect }: Store, nameHash: string): Promise<string | null> {
  const account = await dialect.snapshot((trx) =>
    trx.selectFrom('accounts').select('passwordHash').where('nameHash', '=', nameHash).executeTakeFirst(),
  );
  return account?.passwordHash ?? null;
}

declare module '../platform/sql/store.ts' {
  interface Tables {
    accounts: { nameHash: string; name: string; passwordHash: string; createdAt: number };
  }
}

export const BUYER_QUERIES = { createAccount, readPasswordHash };
export type BuyerQueries = Bound<typeof BUYER_QUERIES>;
