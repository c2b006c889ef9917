import type { Refusal } from '../../contract/refusals.ts';
import { refuse } from '../../contract/refusals.ts';
import type { Caller } from '../../contract/staff.ts';
import type { Store } from '../../platform/sql/store.ts';
import { LASTS_MS } from '../credentials.ts';
import type { Credential, Member } from '../tables.ts';
import { callerFor, memberRow } from './members.ts';

const MAX_KEYS = 200;

/** Gives the caller behind each hash, or null if it is unknown, revoked or too old. */
export function findCallers({ dialect }: Store, hashes: string[], now: number): Promise<(Caller | null)[]> {
  return dialect.snapshot(async (trx) => {
    const rows = await trx.selectFrom('credentials').selectAll().where('hash', 'in', hashes).execute();
    const callers = new Map<string, Caller>();
    for (const { hash, kind, holder, name, role, createdAt } of rows) {
      if (now - createdAt >= LASTS_MS[kind]) continue;
      if (kind === 'key' && name && role) callers.set(hash, { name, role, via: 'key' });
      const member = kind === 'session' && (await memberRow(trx, holder).executeTakeFirst());
      if (member) callers.set(hash, await callerFor(trx, member));
    }
    return hashes.map((hash) => callers.get(hash) ?? null);
  });
}

/** Gives the member whom a session is for, or null if it has ended. */
export function memberOfSession({ dialect }: Store, hash: string, now: number): Promise<Member | null> {
  return dialect.snapshot(async (trx) => {
    const session = await trx.selectFrom('credentials').selectAll().where('hash', '=', hash).executeTakeFirst();
    const isLive = session?.kind === 'session' && now - session.createdAt < LASTS_MS.session;
    return (isLive && (await memberRow(trx, session.holder).executeTakeFirst())) || null;
  });
}

export function listKeys({ dialect }: Store): Promise<Credential[]> {
  return dialect.snapshot((trx) =>
    trx.selectFrom('credentials').selectAll().where('kind', '=', 'key').orderBy('createdAt').execute(),
  );
}

export async function addKey(store: Store, key: Credential): Promise<Refusal | null> {
  if ((await listKeys(store)).length >= MAX_KEYS) return refuse('too_large', `There can be ${MAX_KEYS} keys.`);
  await store.db.insertInto('credentials').values(key).execute();
  return null;
}

export async function revokeKey(store: Store, id: string): Promise<Credential | Refusal> {
  const key = (await listKeys(store)).find(({ holder }) => holder === id);
  if (!key) return refuse('not_found', 'There is no such key.');
  await deleteCredential(store, key.hash);
  return key;
}

export async function deleteCredential({ db }: Store, hash: string): Promise<void> {
  await db.deleteFrom('credentials').where('hash', '=', hash).execute();
}
