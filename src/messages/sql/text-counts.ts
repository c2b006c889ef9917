import { sql } from 'kysely';
import { insertUnlessTaken, type Store } from '../../platform/sql/store.ts';

/** Counts one more text on that day, unless `most` have been sent. */
export async function spendText({ db, dialect }: Store, day: string, most: number): Promise<boolean> {
  if (await insertUnlessTaken(dialect, db.insertInto('text_counts').values({ day, sent: 0 })))
    await db.deleteFrom('text_counts').where('day', '<', day).execute();
  const { numUpdatedRows } = await db
    .updateTable('text_counts')
    .set({ sent: sql`sent + 1` })
    .where('day', '=', day)
    .where('sent', '<', most)
    .executeTakeFirst();
  return Number(numUpdatedRows) > 0;
}

export async function unspendText({ db }: Store, day: string): Promise<void> {
  await db.updateTable('text_counts').set({ sent: sql`sent - 1` }).where('day', '=', day).execute();
}

export async function countTexts({ db }: Store, day: string): Promise<number> {
  return (await db.selectFrom('text_counts').select('sent').where('day', '=', day).executeTakeFirst())?.sent ?? 0;
}
