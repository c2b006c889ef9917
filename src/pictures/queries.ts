import type { Bound } from '../platform/sql/queries.ts';
import { insertUnlessTaken, type OwnedTables, type Store } from '../platform/sql/store.ts';

declare module '../platform/sql/store.ts' {
  interface Tables {
    /** The bytes are text, because that is what every engine, proxy and dump carries alike. */
    pictures: { name: string; base64: string };
  }
}

/** A name follows from the bytes, so a picture that is there already is the same. */
async function savePicture({ db, dialect }: Store, name: string, base64: string): Promise<void> {
  await insertUnlessTaken(dialect, db.insertInto('pictures').values({ name, base64 }));
}

/** It uses a transaction, because a replica may not have a new picture yet. */
async function readPicture({ dialect }: Store, name: string): Promise<string | null> {
  const row = await dialect.snapshot((trx) =>
    trx.selectFrom('pictures').select('base64').where('name', '=', name).executeTakeFirst(),
  );
  return row?.base64 ?? null;
}

export const tables: OwnedTables = { pictures: 'nobody' };
export const queries = { savePicture, readPicture };
export type PictureQueries = Bound<typeof queries>;
