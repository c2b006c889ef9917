import { saleKeyOf } from '../sale/order-id.ts';
import { insertUnlessTaken, type Store } from './store.ts';

const BATCHES_PER_PAGE = 200;

export async function appendRoomJoins({ db }: Store, saleId: string, seq: number, joins: string): Promise<void> {
  await db
    .insertInto('room_joins')
    .values({ saleKey: saleKeyOf(saleId), seq, joins })
    .execute();
}

export function pageRoomJoins({ db }: Store, saleId: string, afterSeq: number) {
  const query = db.selectFrom('room_joins').select(['seq', 'joins']).where('saleKey', '=', saleKeyOf(saleId));
  return query.where('seq', '>', afterSeq).orderBy('seq').limit(BATCHES_PER_PAGE).execute();
}

export async function saveRoomProgress({ dialect }: Store, saleId: string, progress: string): Promise<void> {
  const saleKey = saleKeyOf(saleId);
  await dialect.write(async (trx) => {
    await trx.deleteFrom('rooms').where('saleKey', '=', saleKey).execute();
    await trx.insertInto('rooms').values({ saleKey, progress }).execute();
  });
}

export async function readRoomProgress({ db }: Store, saleId: string): Promise<string> {
  const room = await db
    .selectFrom('rooms')
    .select('progress')
    .where('saleKey', '=', saleKeyOf(saleId))
    .executeTakeFirst();
  return room?.progress ?? '';
}

/** The key of a sale's draw. The first one that is proposed stays, whatever later happens to the secret behind it. */
export async function keepDrawKey({ db, dialect }: Store, saleId: string, proposed: string): Promise<string> {
  const saleKey = saleKeyOf(saleId);
  const read = () =>
    dialect.snapshot((trx) =>
      trx.selectFrom('draw_keys').select('drawKey').where('saleKey', '=', saleKey).executeTakeFirst(),
    );
  const stored = await read();
  if (stored) return stored.drawKey;
  await insertUnlessTaken(db.insertInto('draw_keys').values({ saleKey, drawKey: proposed }));
  return (await read())?.drawKey ?? proposed;
}
