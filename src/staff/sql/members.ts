import { foldName } from '../../contract/buyer-ids.ts';
import type { Refusal } from '../../contract/refusals.ts';
import { isRefusal, refuse } from '../../contract/refusals.ts';
import type { StaffRole } from '../../contract/roles.ts';
import type { Caller } from '../../contract/staff.ts';
import type { Db, Store, Trx } from '../../platform/sql/store.ts';
import { insertUnlessTaken } from '../../platform/sql/store.ts';
import { selectSettings } from '../../settings/queries.ts';
import { LASTS_MS } from '../credentials.ts';
import type { Credential, Member } from '../tables.ts';

const MAX_MEMBERS = 200;
const MAX_SESSIONS_PER_MEMBER = 10;
const NO_SUCH_MEMBER = refuse('not_found', 'There is no such member of staff.');
const IS_ONLY_OWNER = refuse('wrong_state', 'This is the only owner. Make someone else an owner first.');

export const memberRow = (db: Db, id: string) => db.selectFrom('staff').selectAll().where('id', '=', id);

export async function callerFor(db: Db, { name, role, secondFactor }: Member): Promise<Caller> {
  const ifNone = async () => ((await selectSettings(db)).requiresSecondFactor ? 'missing' : 'off');
  return { name, role, via: 'staff', secondFactor: secondFactor ? 'on' : await ifNone() };
}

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

/** A new invitation ends the member's password, their second factor, their sessions and any earlier invitation. */
export function invite(store: Store, invitation: Credential): Promise<Member | Refusal> {
  return withMember(store, invitation.holder, async (member, trx) => {
    await endCredentialsOf(trx, member.id);
    await trx.updateTable('staff').set({ passwordHash: '', secondFactor: null }).where('id', '=', member.id).execute();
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

const isUnchanged = (member: Member, checked: Member) =>
  member.passwordHash === checked.passwordHash && member.secondFactor === checked.secondFactor;

/** `secondFactor` has the code that was given used up. It gives null if the member is no longer as they were checked. */
export async function startSession(
  store: Store,
  session: Credential,
  checked: Member,
  secondFactor: string | null,
): Promise<Caller | null> {
  const caller = await withMember(store, session.holder, async (member, trx) => {
    if (!isUnchanged(member, checked)) return null;
    await trx.updateTable('staff').set({ secondFactor }).where('id', '=', member.id).execute();
    const earlier = trx.selectFrom('credentials').select('hash').where('holder', '=', member.id);
    for (const { hash } of (await earlier.orderBy('createdAt', 'desc').execute()).slice(MAX_SESSIONS_PER_MEMBER - 1)) {
      await trx.deleteFrom('credentials').where('hash', '=', hash).execute();
    }
    await trx.insertInto('credentials').values(session).execute();
    return callerFor(trx, member);
  });
  return isRefusal(caller) ? null : caller;
}

/** Changes how a member signs in, and ends their other sessions. */
export function changeSignIn(
  store: Store,
  checked: Member,
  change: Partial<Pick<Member, 'passwordHash' | 'secondFactor'>>,
  keptSession: string,
): Promise<Member | Refusal> {
  return withMember(store, checked.id, async (member, trx) => {
    if (!isUnchanged(member, checked)) return refuse('stale');
    await trx.updateTable('staff').set(change).where('id', '=', member.id).execute();
    await trx.deleteFrom('credentials').where('holder', '=', member.id).where('hash', '!=', keptSession).execute();
    return member;
  });
}

/** It locks every member, or two owners could each step down in the belief that the other stays. */
function withOwners(
  { dialect }: Store,
  id: string,
  work: (member: Member, isOnlyOwner: boolean, trx: Trx) => Promise<Member | Refusal>,
) {
  return dialect.write(async (trx) => {
    const members = await dialect.forUpdate(trx.selectFrom('staff').selectAll().orderBy('id')).execute();
    const member = members.find((each) => each.id === id);
    const owners = members.filter(({ role, passwordHash }) => role === 'owner' && passwordHash !== '');
    return member ? work(member, owners.length === 1 && owners[0] === member, trx) : NO_SUCH_MEMBER;
  });
}

/** Gives the member as they were before. */
export function setRole(store: Store, id: string, role: StaffRole): Promise<Member | Refusal> {
  return withOwners(store, id, async (member, isOnlyOwner, trx) => {
    if (isOnlyOwner && role !== 'owner') return IS_ONLY_OWNER;
    await trx.updateTable('staff').set({ role }).where('id', '=', id).execute();
    return member;
  });
}

/** Whoever has the admin key can remove even the only owner, who may have left the shop. */
export function removeMember(store: Store, id: string, hasAdminKey: boolean): Promise<Member | Refusal> {
  return withOwners(store, id, async (member, isOnlyOwner, trx) => {
    if (isOnlyOwner && !hasAdminKey) return IS_ONLY_OWNER;
    await endCredentialsOf(trx, id);
    await trx.deleteFrom('staff').where('id', '=', id).execute();
    return member;
  });
}
