import { contains } from '../../platform/sql/contains.ts';
import type { Store } from '../../platform/sql/store.ts';
import type { Action } from '../tables.ts';

export const ACTIONS_PER_PAGE = 100;

export async function logAction({ db }: Store, action: Action): Promise<void> {
  await db.insertInto('actions').values(action).execute();
}

/** Lists the latest first. Pages are found by time, so one never ends among the actions of a single millisecond. */
export async function listActions({ db }: Store, before: number, text: string | null): Promise<Action[]> {
  const all = db.selectFrom('actions').selectAll();
  const matching = text
    ? all.where(({ or, ref }) => or([contains(ref('operator'), text), contains(ref('action'), text)]))
    : all;
  const page = await matching.where('at', '<', before).orderBy('at', 'desc').limit(ACTIONS_PER_PAGE).execute();
  const last = page[ACTIONS_PER_PAGE - 1];
  if (!last) return page;
  return [...page.filter(({ at }) => at > last.at), ...(await matching.where('at', '=', last.at).execute())];
}
