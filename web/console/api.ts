import { createContext } from 'preact';
import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import type { AdminClient } from '../../src/client/admin.ts';
import { ask } from './ask.tsx';
import { useWords } from './words.ts';

export const Admin = createContext<AdminClient | undefined>(undefined);
export const useAdmin = () => useContext(Admin) as AdminClient;

export interface Result {
  error?: Error;
  message?: string;
}

const USUAL_REFRESH_MS = 3000;

/** Reads a route again and again, also after a failure, and at once on `reload`. With no route it keeps what it has. */
export const useRead = <Data>(route: string | undefined, everyMs = USUAL_REFRESH_MS) =>
  useReadWith<Data>(useAdmin(), route, everyMs);

export function useReadWith<Data>(admin: AdminClient, route: string | undefined, everyMs: number) {
  const [state, setState] = useState<Result & { data?: Data }>({});
  const [reloads, setReloads] = useState(0);
  useEffect(() => {
    let isWanted = true;
    let timer = 0;
    async function read(from: string) {
      const next = await admin.call<Data>('GET', from).then(
        (data) => ({ data, error: undefined }),
        (error: Error) => ({ error }),
      );
      if (!isWanted) return;
      setState((before) => ({ ...before, ...next }));
      timer = window.setTimeout(() => read(from), next.error ? Math.min(everyMs, USUAL_REFRESH_MS) : everyMs);
    }
    if (route) void read(route);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [admin, route, everyMs, reloads]);
  const reload = () => setReloads((count) => count + 1);
  /** Shows what the answer to a change has said, until the next reading. */
  function show(data: Data) {
    setState({ data });
    reload();
  }
  return { ...state, reload, show };
}

/** Runs one change at a time, and keeps how it ended. With a `question`, it asks first. */
export function useAction(afterwards?: () => void) {
  const [state, setState] = useState<Result & { isBusy?: boolean }>({});
  const t = useWords();
  const isRunning = useRef(false);
  async function run(work: () => Promise<unknown>, question?: string): Promise<void> {
    if (isRunning.current) return;
    isRunning.current = true;
    try {
      if (question && !(await ask(question, t))) return;
      setState({ isBusy: true });
      const result = await work();
      setState({ message: typeof result === 'string' ? result : undefined });
      afterwards?.();
    } catch (error) {
      setState({ error: error as Error });
    } finally {
      isRunning.current = false;
    }
  }
  return { ...state, run };
}
