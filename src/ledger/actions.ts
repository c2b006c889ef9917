import type { Store } from './store.ts';
import type { Tables } from './tables.ts';

export const ACTIONS_PER_PAGE = 100;

export async function logAction({ db }: Store, action: Tables['actions']): Promise<void> {
  await db.insertInto('actions').values(action).execute();
}

/** The latest first. */
export function listActions({ db }: Store, before: number): Promise<Tables['actions'][]> {
  return db
    .selectFrom('actions')
    .selectAll()
    .where('at', '<', before)
    .orderBy('at', 'desc')
    .limit(ACTIONS_PER_PAGE)
    .execute();
}
