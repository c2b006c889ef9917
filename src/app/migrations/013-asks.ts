import { formatChoice, ONE_OF_THE_ONLY_ITEM, parseChoice, type Turn } from '../../line/entry.ts';
import { addColumn, type Migration } from '../../platform/sql/migrate.ts';
import type { Trx } from '../../platform/sql/store.ts';
import { addUnits, noClaims } from '../../sales/claims.ts';

type OldTurn = Pick<Turn, 'lines' | 'place' | 'endsAt'> & { isSeen: boolean; askedFor?: string };

export const asksMigration: Migration = {
  schemaChanges: [
    addColumn('entries', 'answeredAt', 'bigint?'),
    addColumn('entries', 'passedOverAt', 'bigint?'),
    addColumn('entries', 'passedOverFor', 'tag?'),
  ],
  async moveData(trx) {
    for (const sale of await trx.selectFrom('sales').select(['saleKey', 'terms', 'line']).execute()) {
      const terms = JSON.parse(sale.terms);
      const columns = {
        terms: JSON.stringify({ ...terms, room: { ...terms.room, pollsPerSecond: 5000 } }),
        ...(sale.line && (await moveLine(trx, sale.saleKey, sale.line))),
      };
      await trx.updateTable('sales').set(columns).where('saleKey', '=', sale.saleKey).execute();
    }
  },
};

async function moveLine(trx: Trx, saleKey: number, line: string): Promise<{ line: string; claims: string }> {
  const { rollCall: _rollCall, ...head } = JSON.parse(line);
  const items = await trx.selectFrom('items').select('item').where('saleKey', '=', saleKey).limit(2).execute();
  const usualChoice = items.length === 1 ? formatChoice(ONE_OF_THE_ONLY_ITEM) : '';
  const entries = trx.selectFrom('entries').where('saleKey', '=', saleKey);
  const update = trx.updateTable('entries').where('saleKey', '=', saleKey);
  if (usualChoice) await update.set({ choice: usualChoice }).where('choice', '=', '').execute();
  // `away` meant several things, so these entries are asked and checked afresh.
  await update.set({ state: 'waiting' }).where('state', '=', 'away').execute();

  const claims = noClaims();
  for (const { entry, choice, turn } of await entries
    .select(['entry', 'choice', 'turn'])
    .where('state', '=', 'called')
    .execute()) {
    const { place, endsAt, isSeen, askedFor }: OldTurn = JSON.parse(turn ?? '');
    // A turn without a choice, or one whose buyer had asked for something in vain, has no units of its own to keep.
    const lines = askedFor ? [] : parseChoice(choice);
    const kept: Turn = { lines, place, calledAt: head.servedAt, stage: isSeen ? 'shown' : 'offered', endsAt };
    addUnits(claims.setAside, lines, 1);
    await update
      .set(lines.length > 0 ? { turn: JSON.stringify(kept) } : { state: 'waiting', turn: null, choice: askedFor ?? '' })
      .where('entry', '=', entry)
      .execute();
  }

  let waiting = 0;
  const counts = entries.select(({ fn }) => ['choice', fn.countAll().as('entries')]).where('state', '=', 'waiting');
  for (const row of await counts.groupBy('choice').execute()) {
    const count = Number(row.entries);
    waiting += count;
    addUnits(
      claims.wanted,
      parseChoice(row.choice).map(({ item, quantity }) => ({ item, quantity: quantity * count })),
      1,
    );
  }
  // Pages may still be asleep for the pause that format 12 gave them.
  const pauseSeconds = Math.max(2, Math.min(300, Math.floor(head.entries / 2000)));
  return {
    line: JSON.stringify({ ...head, waiting, asks: {}, turnsToShow: {}, pauseSeconds, awakeBy: 0 }),
    claims: JSON.stringify(claims),
  };
}
