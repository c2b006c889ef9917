import type { Role, StaffRole } from '../contract/roles.ts';

export interface Member {
  /** This is a hash of the address, so an address has one account. */
  id: string;
  email: string;
  name: string;
  role: StaffRole;
  /** This is empty until the invitation has been accepted. */
  passwordHash: string;
  /** Holds the JSON of a SecondFactor, once the member has set one up. */
  secondFactor: string | null;
}

/** A credential is a long random text, of which only the hash is kept. */
export interface Credential {
  hash: string;
  kind: 'key' | 'session' | 'invitation';
  /** This is the id of the key itself, or of the member whom a session or an invitation is for. */
  holder: string;
  /** Only a key has a name and a role of its own. */
  name: string | null;
  role: Role | null;
  createdAt: number;
}

export interface Action {
  at: number;
  id: string;
  operator: string;
  address: string;
  /** Holds the JSON of the request's line, its changes, and the kind of credential. */
  action: string;
}

declare module '../settings/queries.ts' {
  interface Settings {
    requiresSecondFactor?: boolean;
  }
}

declare module '../platform/sql/store.ts' {
  interface Tables {
    staff: Member;
    credentials: Credential;
    actions: Action;
  }
}
