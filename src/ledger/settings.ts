import type { Rule } from '../sale/rules.ts';
import { type Db, insertUnlessTaken, type Store, type Trx } from './store.ts';

export interface ListHead {
  /** Names the rows in `list_parts`. Replacing a list is pointing here at another upload. */
  upload: string;
  /** The settings' edition when the list last changed. */
  edition: number;
  count: number;
}

/** What the operator sets for the whole deployment. It is one row, so one lock and one edition cover it. */
export interface Settings {
  edition: number;
  /** Missing until the operator replaces the defaults. */
  traffic?: { rules: Rule[]; savedAt: number };
  essentialOnly: boolean;
  lists: Record<string, ListHead | undefined>;
}

const UNTOUCHED = JSON.stringify({ edition: 0, essentialOnly: false, lists: {} } satisfies Settings);
const settingsRow = (db: Db) => db.selectFrom('settings').select('json').where('id', '=', 1);

export async function readSettings({ dialect }: Store): Promise<Settings> {
  return JSON.parse((await dialect.snapshot((trx) => settingsRow(trx).executeTakeFirst()))?.json ?? UNTOUCHED);
}

/** Lets `edit` change the next edition in place, under the row's lock. */
export async function editSettings(store: Store, edit: (settings: Settings, trx: Trx) => unknown): Promise<Settings> {
  if (!(await settingsRow(store.db).executeTakeFirst())) {
    await insertUnlessTaken(store.db.insertInto('settings').values({ id: 1, json: UNTOUCHED }));
  }
  return store.dialect.write(async (trx) => {
    const settings: Settings = JSON.parse(
      (await store.dialect.forUpdate(settingsRow(trx)).executeTakeFirstOrThrow()).json,
    );
    settings.edition++;
    await edit(settings, trx);
    await trx
      .updateTable('settings')
      .set({ json: JSON.stringify(settings) })
      .where('id', '=', 1)
      .execute();
    return settings;
  });
}

export function saveSettings(
  store: Store,
  change: Partial<Pick<Settings, 'traffic' | 'essentialOnly'>>,
): Promise<Settings> {
  return editSettings(store, (settings) => Object.assign(settings, change));
}
