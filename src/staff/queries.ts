import type { Bound } from '../platform/sql/queries.ts';
import { listActions, logAction } from './sql/actions.ts';
import { addKey, deleteCredential, findCallers, listKeys, revokeKey } from './sql/credentials.ts';
import {
  acceptInvitation,
  addMember,
  invite,
  listMembers,
  readInvited,
  readMember,
  removeMember,
  setRole,
  startSession,
} from './sql/members.ts';

export const STAFF_QUERIES = {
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
  setRole,
  removeMember,
};
export type StaffQueries = Bound<typeof STAFF_QUERIES>;
