import { CompiledQuery } from 'kysely';
import type { Db, Dialect, Trx } from '../store.ts';

const MAX_WRITES_PER_COMMIT = 100;

interface Write {
  work(trx: Trx): Promise<unknown>;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/**
 * Lets the writes that are waiting share one commit, as a database server does. Each still succeeds or fails by itself,
 * and none is answered before the commit. Without this, many busy sales would each wait for a sync of their own.
 */
export function groupCommits(db: Db): Dialect['write'] {
  const waiting: Write[] = [];

  async function commit(): Promise<void> {
    const group = waiting.splice(0, MAX_WRITES_PER_COMMIT);
    if (waiting.length > 0) setImmediate(commit);
    try {
      const answers = await db.transaction().execute((trx) => runAll(trx, group));
      for (const answer of answers) answer();
    } catch (error) {
      for (const { reject } of group) reject(error);
    }
  }

  return (work) =>
    new Promise((resolve, reject) => {
      // The immediate comes after every call that has arrived meanwhile.
      if (waiting.push({ work, resolve, reject }) === 1) setImmediate(commit);
    });
}

/** Gives, for each write, the function that tells its caller how it ended. */
async function runAll(trx: Trx, group: Write[]): Promise<(() => void)[]> {
  const run = (statement: string) => trx.executeQuery(CompiledQuery.raw(statement));
  // A savepoint copies every page that is touched, so a write that is alone goes without.
  const isAlone = group.length === 1;
  const answers: (() => void)[] = [];
  for (const { work, resolve, reject } of group) {
    if (!isAlone) await run('SAVEPOINT one');
    try {
      const result = await work(trx);
      answers.push(() => resolve(result));
    } catch (error) {
      if (isAlone) throw error;
      // After a full disk SQLite has rolled the whole group back by itself, and the savepoint is gone.
      await run('ROLLBACK TO one').catch(() => Promise.reject(error));
      answers.push(() => reject(error));
    }
    if (!isAlone) await run('RELEASE one');
  }
  return answers;
}
