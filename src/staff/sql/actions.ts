import { contains } from '../../platform/sql/contains.ts';
import type { Store } from '../../platform/sql/store.ts';
import type { Action } from '../tables.ts';

export const ACTIONS_PER_PAGE = 100;
const CANDIDATES_PER_PAGE = 5000;

export async function logAction({ db }: Store, action: Action): Promise<void> {
  await db.insertInto('actions').values(action).execute();
}

/** Lists the latest first. Pages are found by time, so one never ends among the actions of a single millisecond. */
export async function listActions({ db }: Store, before: number, text: string | null): Promise<Action[]> {
  const all = db.selectFrom('actions').selectAll();
  // A buyer's address is logged as part of a URL, and so encoded.
  const parts = text ? [...new Set([text, encodeURIComponent(text)])] : [];
  const columns = ['operator', 'address', 'action'] as const;
  const matching = text
    ? all.where(({ or, ref }) => or(columns.flatMap((column) => parts.map((part) => contains(ref(column), part)))))
    : all;
  const page = await matching.where('at', '<', before).orderBy('at', 'desc').limit(ACTIONS_PER_PAGE).execute();
  const last = page[ACTIONS_PER_PAGE - 1];
  if (!last) return page;
  return [...page.filter(({ at }) => at > last.at), ...(await matching.where('at', '=', last.at).execute())];
}

/** Only a change of a list, and a claim that was logged before format 10, can name a buyer. */
export function selectActionsNamingBuyers({ db }: Store, afterId: string): Promise<Action[]> {
  return db
    .selectFrom('actions')
    .selectAll()
    .where(({ or, ref }) => or([contains(ref('action'), '-list/'), contains(ref('action'), '/claim')]))
    .where('id', '>', afterId)
    .orderBy('id')
    .limit(CANDIDATES_PER_PAGE)
    .execute();
}

export function eraseFromActions({ dialect }: Store, erased: Action[]): Promise<void> {
  return dialect.write(async (trx) => {
    for (const { at, id, action } of erased) {
      await trx
        .updateTable('actions')
        .set({ action })
        .where((is) => is.and({ at, id }))
        .execute();
    }
  });
}
