import { insertUnlessTaken, type Store } from './store.ts';
import type { Tables } from './tables.ts';

export function createAccount(store: Store, account: Tables['accounts']): Promise<boolean> {
  return insertUnlessTaken(store.db.insertInto('accounts').values(account));
}

export async function readPasswordHash({ dialect }: Store, nameHash: string): Promise<string | null> {
  const account = await dialect.snapshot((trx) =>
    trx.selectFrom('accounts').select('passwordHash').where('nameHash', '=', nameHash).executeTakeFirst(),
  );
  return account?.passwordHash ?? null;
}
