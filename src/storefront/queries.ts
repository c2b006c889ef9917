import type { Settings } from '../admission/sql/settings.ts';
import { editSettings } from '../admission/sql/settings.ts';
import type { Refusal } from '../contract/refusals.ts';
import { refuse } from '../contract/refusals.ts';
import type { Look } from '../contract/storefront.ts';
import type { Bound } from '../platform/sql/queries.ts';
import type { Store } from '../platform/sql/store.ts';

declare module '../admission/sql/settings.ts' {
  interface Settings {
    look?: Look;
  }
}

async function saveLook(store: Store, look: Look): Promise<Settings | Refusal> {
  let isStale = false;
  const settings = await editSettings(store, (next) => {
    const version = next.look?.version ?? 0;
    isStale = (look.version ?? version) !== version;
    if (!isStale) next.look = { ...look, version: version + 1 };
  });
  return isStale ? refuse('stale', "Someone else has changed the shop's look.") : settings;
}

export const STOREFRONT_QUERIES = { saveLook };
export type StorefrontQueries = Bound<typeof STOREFRONT_QUERIES>;
