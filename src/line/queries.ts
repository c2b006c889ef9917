import type { Bound } from '../platform/sql/queries.ts';
import { insertUnlessTaken, type Store } from '../platform/sql/store.ts';
import { saleKeyOf } from '../sales/sale-key.ts';

const BATCHES_PER_PAGE = 200;

async function appendRoomJoins({ db }: Store, saleId: string, seq: number, joins: string): Promise<void> {
  await db
    .insertInto('room_joins')
    .values({ saleKey: saleKeyOf(saleId), seq, joins })
    .execute();
}

function pageRoomJoins({ db }: Store, saleId: string, afterSeq: number) {
  const query = db.selectFrom('room_joins').select(['seq', 'joins']).where('saleKey', '=', saleKeyOf(saleId));
  return query.where('seq', '>', afterSeq).orderBy('seq').limit(BATCHES_PER_PAGE).execute();
}

async function saveRoomProgress({ dialect }: Store, saleId: string, progress: string): Promise<void> {
  const saleKey = saleKeyOf(saleId);
  await dialect.write(async (trx) => {
    await trx.deleteFrom('rooms').where('saleKey', '=', saleKey).execute();
    await trx.insertInto('rooms').values({ saleKey, progress }).execute();
  });
}

async function readRoomProgress({ db }: Store, saleId: string): Promise<string> {
  const room = await db
    .selectFrom('rooms')
    .select('progress')
    .where('saleKey', '=', saleKeyOf(saleId))
    .executeTakeFirst();
  return room?.progress ?? '';
}

/** The key of a sale's draw. The first one that is proposed stays, whatever later happens to the secret behind it. */
async function keepDrawKey({ db, dialect }: Store, saleId: string, proposed: string): Promise<string> {
  const saleKey = saleKeyOf(saleId);
  const read = () =>
    dialect.snapshot((trx) =>
      trx.selectFrom('draw_keys').select('drawKey').where('saleKey', '=', saleKey).executeTakeFirst(),
    );
  const stored = await read();
  if (stored) return stored.drawKey;
  await insertUnlessTaken(dialect, db.insertInto('draw_keys').values({ saleKey, drawKey: proposed }));
  return (await read())?.drawKey ?? proposed;
}

declare module '../platform/sql/store.ts' {
  interface Tables {
    /** These two hold the embedded profile's rooms. A cluster keeps its rooms in Redis. */
    rooms: { saleKey: number; progress: string };
    room_joins: { saleKey: number; seq: number; joins: string };
    draw_keys: { saleKey: number; drawKey: string };
  }
}

export const LINE_QUERIES = { appendRoomJoins, pageRoomJoins, saveRoomProgress, readRoomProgress, keepDrawKey };
export type LineQueries = Bound<typeof LINE_QUERIES>;
