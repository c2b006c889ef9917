import type { Bound } from '../platform/sql/queries.ts';
import { countCodes, redeemCodes, replaceCodes, setNeedsCode } from './sql/codes.ts';
import { readListPart, setListEntry, switchList, writeListPart } from './sql/lists.ts';
import { editRules, readSettings, saveSettings } from './sql/settings.ts';

declare module '../platform/sql/store.ts' {
  interface Tables {
    settings: { id: number; json: string };
    list_parts: { upload: string; part: number; edition: number; tags: string };
    codes: { saleKey: number; codeTag: string; uses: number; used: number };
    code_uses: { saleKey: number; buyerTag: string; codeTag: string };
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
  replaceCodes,
  setNeedsCode,
  countCodes,
  redeemCodes,
};
export type AdmissionQueries = Bound<typeof ADMISSION_QUERIES>;
