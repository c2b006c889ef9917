import type { Bound } from '../platform/sql/queries.ts';
import { readListPart, setListEntry, switchList, writeListPart } from './sql/lists.ts';
import { editRules, readSettings, saveSettings } from './sql/settings.ts';

declare module '../platform/sql/store.ts' {
  interface Tables {
    settings: { id: number; json: string };
    list_parts: { upload: string; part: number; edition: number; tags: string };
  }
}

export const ADMISSION_QUERIES = {
  readSettings,
  saveSettings,
  editRules,
  writeListPart,
  readListPart,
  switchList,
  setListEntry,
};
export type AdmissionQueries = Bound<typeof ADMISSION_QUERIES>;
