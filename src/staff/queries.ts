import type { Bound } from '../platform/sql/queries.ts';
import type { OwnedTables } from '../platform/sql/store.ts';
import { eraseFromActions, listActions, logAction, selectActionsNamingBuyers } from './sql/actions.ts';
import { addKey, deleteCredential, findCallers, listKeys, memberOfSession, revokeKey } from './sql/credentials.ts';
import {
  acceptInvitation,
  addMember,
  changeSignIn,
  invite,
  listMembers,
  readInvited,
  readMember,
  removeMember,
  setRole,
  startSession,
} from './sql/members.ts';

export const tables: OwnedTables = { staff: 'staff', credentials: 'staff', actions: 'buyers' };
export const queries = {
  selectActionsNamingBuyers,
  eraseFromActions,
  logAction,
  listActions,
  findCallers,
  listKeys,
  addKey,
  revokeKey,
  deleteCredential,
  listMembers,
  readMember,
  addMember,
  invite,
  readInvited,
  acceptInvitation,
  startSession,
  memberOfSession,
  changeSignIn,
  setRole,
  removeMember,
};
export type StaffQueries = Bound<typeof queries>;
