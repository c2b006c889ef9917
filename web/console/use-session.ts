import { useMemo, useState } from 'preact/hooks';
import { AdminClient } from '../../src/client/admin.ts';
import { CONSOLE_HEADER } from '../../src/contract/roles.ts';
import type { ConsoleSession } from '../../src/contract/staff.ts';
import { sessionStore } from '../shared/storage.ts';
import { useReadWith } from './api.ts';

/** Whoever has no account signs in with a key, which stays in this tab. */
export interface KeySignIn {
  key: string;
  operator: string;
}

const CHECK_EVERY_MS = 3000;

const fetchAsConsole: typeof fetch = (url, init) =>
  fetch(url, { ...init, headers: { ...init?.headers, [CONSOLE_HEADER]: '1' } });

export const clientOf = (withKey?: KeySignIn) =>
  new AdminClient({ url: location.origin, key: '', ...withKey, fetch: fetchAsConsole });

/** Follows who is signed in, so that a changed role or a removal shows without a reload. */
export function useSession() {
  const [withKey, setWithKey] = useState(sessionStore.get<KeySignIn>('console'));
  const admin = useMemo(() => clientOf(withKey), [withKey]);
  const { data, error, reload } = useReadWith<ConsoleSession>(admin, '/admin/session', CHECK_EVERY_MS);

  function signedIn(given?: KeySignIn) {
    sessionStore.set('console', given);
    setWithKey(given);
    reload();
  }

  async function signOut() {
    if (!withKey) await admin.call('DELETE', '/admin/session');
    signedIn();
  }

  return { admin, session: data, error, reload, signedIn, signOut };
}
