import { foldName } from '../../contract/buyer-ids.ts';
import type { Refusal } from '../../contract/refusals.ts';
import { refuse } from '../../contract/refusals.ts';
import type { StaffRole } from '../../contract/roles.ts';
import type { Db, Store, Trx } from '../../platform/sql/store.ts';
import { insertUnlessTaken } from '../../platform/sql/store.ts';
import { LASTS_MS } from '../credentials.ts';
import type { Credential, Member } from '../tables.ts';

const MAX_MEMBERS = 200;
const MAX_SESSIONS_PER_MEMBER = 10;
const NO_SUCH_MEMBER = refuse('not_found', 'There is no such member of staff.');

export const memberRow = (db: Db, id: string) => db.selectFrom('staff').selectAll().where('id', '=', id);

const endCredentialsOf = (trx: Trx, id: string) => trx.deleteFrom('credentials').where('holder', '=', id).execute();

/** Every change to a member or their credentials holds the member's lock, so no sign-in can outlive a removal. */
function withMember<Result>({ dialect }: Store, id: string, work: (member: Member, trx: Trx) => Promise<Result>) {
  return dialect.write(async (trx): Promise<Result | Refusal> => {
    const member = await dialect.forUpdate(memberRow(trx, id)).executeTakeFirst();
    return member ? work(member, trx) : NO_SUCH_MEMBER;
  });
}

export function listMembers({ dialect }: Store): Promise<Member[]> {
  return dialect.snapshot((trx) => trx.selectFrom('staff').selectAll().orderBy('name').execute());
}

export function readMember({ dialect }: Store, id: string): Promise<Member | null> {
  return dialect.snapshot(async (trx) => (await memberRow(trx, id).executeTakeFirst()) ?? null);
}

export async function addMember(store: Store, member: Member): Promise<Refusal | null> {
  const others = await listMembers(store);
  if (others.length >= MAX_MEMBERS) return refuse('too_large', `There can be ${MAX_MEMBERS} members of staff.`);
  // The log shows only names, so it could not tell two people of one name apart.
  if (others.some(({ name }) => foldName(name) === foldName(member.name))) {
    return refuse('name_taken', 'A member of staff has this name already.');
  }
  const isNew = await insertUnlessTaken(store.dialect, store.db.insertInto('staff').values(member));
  return isNew ? null : refuse('name_taken', 'A member of staff has this address already.');
}

/** A new invitation ends the member's password, their sessions and any earlier invitation. */
export function invite(store: Store, invitation: Credential): Promise<Member | Refusal> {
  return withMember(store, invitation.holder, async (member, trx) => {
    await endCredentialsOf(trx, member.id);
    await trx.updateTable('staff').set({ passwordHash: '' }).where('id', '=', member.id).execute();
    await trx.insertInto('credentials').values(invitation).execute();
    return member;
  });
}

/** Gives the member whom the invitation is for, or null if it is used, replaced or too old. */
export function readInvited({ dialect }: Store, hash: string, now: number): Promise<Member | null> {
  return dialect.snapshot(async (trx) => {
    const invitation = await trx
      .selectFrom('credentials')
      .select('holder')
      .where((is) => is.and({ hash, kind: 'invitation' as const }))
      .where('createdAt', '>', now - LASTS_MS.invitation)
      .executeTakeFirst();
    return (invitation && (await memberRow(trx, invitation.holder).executeTakeFirst())) ?? null;
  });
}

/** Returns false if the invitation has been used meanwhile. */
export async function acceptInvitation(store: Store, id: string, hash: string, passwordHash: string): Promise<boolean> {
  const isAccepted = await withMember(store, id, async (_member, trx) => {
    const used = await trx.deleteFrom('credentials').where('hash', '=', hash).executeTakeFirst();
    if (Number(used.numDeletedRows) === 0) return false;
    await trx.updateTable('staff').set({ passwordHash }).where('id', '=', id).execute();
    return true;
  });
  return isAccepted === true;
}

/** Returns false if the password that was checked is no longer the member's. */
export async function startSession(store: Store, session: Credential, passwordHash: string): Promise<boolean> {
  const isStarted = await withMember(store, session.holder, async (member, trx) => {
    if (member.passwordHash !== passwordHash) return false;
    const earlier = trx.selectFrom('credentials').select('hash').where('holder', '=', member.id);
    for (const { hash } of (await earlier.orderBy('createdAt', 'desc').execute()).slice(MAX_SESSIONS_PER_MEMBER - 1)) {
      await trx.deleteFrom('credentials').where('hash', '=', hash).execute();
    }
    await trx.insertInto('credentials').values(session).execute();
    return true;
  });
  return isStarted === true;
}

/** Gives the member as they were before. */
export function setRole(store: Store, id: string, role: StaffRole): Promise<Member | Refusal> {
  return withMember(store, id, async (member, trx) => {
    await trx.updateTable('staff').set({ role }).where('id', '=', id).execute();
    return member;
  });
}

export function removeMember(store: Store, id: string): Promise<Member | Refusal> {
  return withMember(store, id, async (member, trx) => {
    await endCredentialsOf(trx, id);
    await trx.deleteFrom('staff').where('id', '=', id).execute();
    return member;
  });
}
