import type { Db, Dialect, Store } from '../../platform/sql/store.ts';
import { type Claims, noClaims } from '../../sales/claims.ts';
import type { ItemStock } from '../../sales/sale.ts';
import { saleKeyOf } from '../../sales/sale-key.ts';
import { selectStock } from '../../sales/sql/read-sales.ts';
import { selectSaleRow, selectSaleVersions } from '../../sales/sql/sale-row.ts';
import type { SaleRow } from '../../sales/tables.ts';
import { entrantOf } from '../draw.ts';
import { type Entry, type EntryState, parseChoice } from '../entry.ts';
import type { LineHead } from '../head.ts';

const CHANGES_PER_PAGE = 5000;
export const ENTRY_COLUMNS = [
  'entry',
  'entrant',
  'buyer',
  'latePlace',
  'choice',
  'country',
  'state',
  'turn',
  'turnsGivenBack',
  'answeredAt',
  'passedOverAt',
  'passedOverFor',
  'contact',
  'network',
  'joinedAt',
  'revision',
] as const;

export interface LineSummary {
  head: LineHead;
  claims: Claims;
  revision: number;
}

export type LineState = LineSummary & { stock: ItemStock[] };

/** This is a list because a million of them may have to cross between threads. */
export type ChangedEntry = [
  entry: number,
  revision: number,
  entrant: string,
  latePlace: number | null,
  choice: string,
  state: EntryState,
  turn: string | null,
  answeredAt: number | null,
];

export interface LineChanges {
  state: LineState;
  entries: ChangedEntry[];
  /** Otherwise more entries have changed than fit on one page. */
  isComplete: boolean;
}

export function summaryOf(row: SaleRow | undefined): LineSummary | null {
  if (!row?.line) return null;
  return {
    head: JSON.parse(row.line),
    claims: row.claims ?? noClaims(),
    revision: row.lineRevision,
  };
}

export function readLine({ dialect }: Store, saleId: string): Promise<LineSummary | null> {
  return dialect.snapshot(async (trx) => summaryOf(await selectSaleRow(trx, saleId)));
}

export function readLineChanges(
  { dialect }: Store,
  saleId: string,
  afterRevision: number,
): Promise<LineChanges | null> {
  return dialect.snapshot(async (trx) => {
    const summary = summaryOf(await selectSaleRow(trx, saleId));
    if (!summary) return null;
    const rows = await changedEntries(dialect, trx, saleKeyOf(saleId), afterRevision)
      .select(['entry', 'revision', 'entrant', 'latePlace', 'choice', 'state', 'turn', 'answeredAt'])
      .limit(CHANGES_PER_PAGE)
      .execute();
    return {
      state: { ...summary, stock: (await selectStock(trx, saleId)).items },
      entries: rows.map((row) => [
        row.entry,
        row.revision,
        row.entrant,
        row.latePlace,
        row.choice,
        row.state,
        row.turn,
        row.answeredAt,
      ]),
      isComplete: rows.length < CHANGES_PER_PAGE,
    };
  });
}

export const changedEntries = (dialect: Dialect, db: Db, saleKey: number, afterRevision: number) =>
  dialect
    .selectByIndex(db, 'entries', 'by_revision', ['saleKey', saleKey])
    .where('revision', '>', afterRevision)
    .orderBy('revision');

export function selectByEntrant(dialect: Dialect, db: Db, saleKey: number, entrants: string[]): Promise<Entry[]> {
  const query = dialect.selectByIndex(db, 'entries', 'by_entrant', ['saleKey', saleKey]).select(ENTRY_COLUMNS);
  return query.where('entrant', 'in', entrants).execute();
}

export async function selectByNumber(db: Db, saleKey: number, numbers: number[]): Promise<Entry[]> {
  if (numbers.length === 0) return [];
  return db
    .selectFrom('entries')
    .select(ENTRY_COLUMNS)
    .where('saleKey', '=', saleKey)
    .where('entry', 'in', numbers)
    .execute();
}

export function readEntries({ dialect }: Store, saleId: string, numbers: number[]): Promise<Entry[]> {
  return dialect.snapshot((trx) => selectByNumber(trx, saleKeyOf(saleId), numbers));
}

/** Gives each buyer's entry, or null if they have none. */
export function entriesOfBuyers({ dialect }: Store, saleId: string, buyers: string[]) {
  return dialect.snapshot(async (trx) => {
    const head = summaryOf(await selectSaleRow(trx, saleId))?.head;
    if (!head) return null;
    const entrants = buyers.map((buyer) => entrantOf(saleId, buyer, head.salt));
    const entries = await selectByEntrant(dialect, trx, saleKeyOf(saleId), entrants);
    const byEntrant = new Map(entries.map((entry) => [entry.entrant, entry]));
    return { head, results: entrants.map((entrant) => byEntrant.get(entrant) ?? null) };
  });
}

/** One read shows which of all the lines have changed, so that an idle one costs next to nothing. */
export async function listLines({ db }: Store, closingAfter: number) {
  return (await selectSaleVersions(db, closingAfter)).filter(({ lineRevision }) => lineRevision > 0);
}

export async function itemsInEntries({ dialect }: Store, saleId: string): Promise<number[]> {
  const choices = await dialect.snapshot((trx) =>
    trx.selectFrom('entries').select('choice').distinct().where('saleKey', '=', saleKeyOf(saleId)).execute(),
  );
  return [...new Set(choices.flatMap(({ choice }) => parseChoice(choice).map(({ item }) => item)))];
}

/** Counts a line's entries by their state and their choice. */
export async function countEntries({ db }: Store, saleId: string) {
  const groups = await db
    .selectFrom('entries')
    .select(({ fn }) => ['state', 'choice', fn.countAll().as('entries')])
    .where('saleKey', '=', saleKeyOf(saleId))
    .groupBy(['state', 'choice'])
    .execute();
  return groups.map(({ state, choice, entries }) => ({ state, choice, entries: Number(entries) }));
}
