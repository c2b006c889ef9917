import type { Refusal } from '../../contract/refusals.ts';
import { refuse } from '../../contract/refusals.ts';
import type { Db, Store } from '../../platform/sql/store.ts';
import { saleKeyOf } from '../../sales/sale-key.ts';
import { exclusionsHashOf } from '../draw.ts';
import { type GroupedEntry, groupNamesOf } from '../groups.ts';
import { haveEntriesClosed } from '../head.ts';
import { inLineTransaction } from './line-transaction.ts';
import { changedEntries } from './read-line.ts';

const ENTRIES_PER_PAGE = 1000;
const CHANGES_PER_STATEMENT = 500;
const MAX_EXCLUDED_AT_ONCE = 50_000;

/** Reads the entries that have changed since a revision. Their groups are named here, off the thread that sells. */
export async function pageChangedEntries(
  { db, dialect }: Store,
  saleId: string,
  after: number,
): Promise<GroupedEntry[]> {
  const rows = await changedEntries(dialect, db, saleKeyOf(saleId), after)
    .select(['entry', 'revision', 'buyer', 'contact', 'network', 'joinedAt', 'state'])
    .limit(ENTRIES_PER_PAGE)
    .execute();
  return rows.map((row) => {
    const isCounted = row.state === 'waiting' || row.state === 'excluded';
    return [row.entry, row.revision, row.state === 'excluded', isCounted ? groupNamesOf(row) : []];
  });
}

/** Excludes entries or lets them back in, and gives how many have changed. The draw ends this, under the same lock. */
export function setExcluded(
  store: Store,
  saleId: string,
  numbers: number[],
  isExcluded: boolean,
  now: number,
): Promise<number | Refusal> {
  const [from, state] = isExcluded ? (['waiting', 'excluded'] as const) : (['excluded', 'waiting'] as const);
  return inLineTransaction(store, saleId, now, async (line) => {
    if (haveEntriesClosed(line.head))
      return refuse(
        'wrong_state',
        'The entries of the draw have closed, so its exclusions are fixed. Block buyers instead.',
      );
    if (numbers.length > MAX_EXCLUDED_AT_ONCE)
      return refuse('too_large', `A group of over ${MAX_EXCLUDED_AT_ONCE} cannot be excluded.`);
    let changed = 0;
    for (let start = 0; start < numbers.length; start += CHANGES_PER_STATEMENT) {
      const entries = await line.loadNumbers(numbers.slice(start, start + CHANGES_PER_STATEMENT));
      for (const entry of [...entries.values()].filter((each) => each.state === from && each.buyer !== '')) {
        line.change(entry, { state });
        changed++;
      }
      await line.saveEntries();
    }
    line.head.exclusionsHash = exclusionsHashOf(await selectExcluded(line.trx, line.sale.saleKey));
    return changed;
  });
}

async function selectExcluded(db: Db, saleKey: number): Promise<string[]> {
  const ofSale = db.selectFrom('entries').select('entrant').where('saleKey', '=', saleKey);
  return (await ofSale.where('state', '=', 'excluded').execute()).map(({ entrant }) => entrant);
}

export const listExcluded = ({ db }: Store, saleId: string) => selectExcluded(db, saleKeyOf(saleId));
