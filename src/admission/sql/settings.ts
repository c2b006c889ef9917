import { isRefusal, type Refusal } from '../../contract/refusals.ts';
import type { Rule, RuleEdit } from '../../contract/rules.ts';
import { type Db, insertUnlessTaken, type Store, type Trx } from '../../platform/sql/store.ts';
import { applyRuleEdit, DEFAULT_RULES } from '../rules.ts';

export interface ListHead {
  /** Names the list's rows in `list_parts`. A list is replaced by pointing this at another upload. */
  upload: string;
  /** This was the settings' edition when the list last changed. */
  edition: number;
  count: number;
}

/** Holds what the operator sets for the whole deployment. It is one row, so one lock and one edition cover it. */
export interface Settings {
  edition: number;
  /** This is missing until the operator changes the default rules. */
  traffic?: { rules: Rule[] };
  essentialOnly: boolean;
  lists: Record<string, ListHead | undefined>;
  /** These are the ids of the sales that need a presale code. */
  salesWithCodes?: string[];
}

const UNTOUCHED = JSON.stringify({ edition: 0, essentialOnly: false, lists: {} } satisfies Settings);
const settingsRow = (db: Db) => db.selectFrom('settings').select('json').where('id', '=', 1);

export async function selectSettings(db: Db): Promise<Settings> {
  return JSON.parse((await settingsRow(db).executeTakeFirst())?.json ?? UNTOUCHED);
}

export function readSettings({ dialect }: Store): Promise<Settings> {
  return dialect.snapshot(selectSettings);
}

/** Lets `edit` change the next edition in place, under the row's lock. */
export async function editSettings(store: Store, edit: (settings: Settings, trx: Trx) => unknown): Promise<Settings> {
  if (!(await settingsRow(store.db).executeTakeFirst())) {
    await insertUnlessTaken(store.dialect, store.db.insertInto('settings').values({ id: 1, json: UNTOUCHED }));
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

export async function editRules(store: Store, edit: RuleEdit): Promise<Settings | Refusal> {
  let refusal: Refusal | undefined;
  const settings = await editSettings(store, (next) => {
    const rules = applyRuleEdit(next.traffic?.rules ?? DEFAULT_RULES, edit);
    refusal = isRefusal(rules) ? rules : undefined;
    if (!isRefusal(rules)) next.traffic = { rules };
  });
  return refusal ?? settings;
}
