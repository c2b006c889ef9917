import type { Bound } from '../platform/sql/queries.ts';
import type { Store, Tables } from '../platform/sql/store.ts';

export const ACTIONS_PER_PAGE = 100;

async function logAction({ db }: Store, action: Tables['actions']): Promise<void> {
  await db.insertInto('actions').values(action).execute();
}

/** Lists the latest first. */
function listActions({ db }: Store, before: number): Promise<Tables['actions'][]> {
  return db
    .selectFrom('actions')
    .selectAll()
    .where('at', '<', before)
    .orderBy('at', 'desc')
    .limit(ACTIONS_PER_PAGE)
    .execute();
}

declare module '../platform/sql/store.ts' {
  interface Tables {
    actions: { at: number; id: string; operator: string; address: string; action: string };
  }
}

export const STAFF_QUERIES = { logAction, listActions };
export type StaffQueries = Bound<typeof STAFF_QUERIES>;
