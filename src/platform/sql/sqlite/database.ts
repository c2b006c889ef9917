import { workerData } from 'node:worker_threads';
import { answerCalls, lazyThread } from '../../thread.ts';
import type { Database } from '../database.ts';
import { bindQueries, type QuerySets, type RunQuery, runQueriesOn } from '../queries.ts';
import { checkpointer } from './checkpointer.ts';
import { databaseFile, lockDataFolder } from './data-folder.ts';
import { checkpoint, openSqlite } from './store.ts';

export interface SqliteThreadCalls {
  query: RunQuery;
  checkpoint(mode: 'NOOP' | 'PASSIVE'): Promise<number>;
  close(): Promise<void>;
}

/** Opens SQLite on two threads, one that writes and one for long reads. `threadFile` calls `serveSqliteQueries`. */
export function openSqliteDatabase<Sets extends QuerySets>(
  dataDir: string,
  threadFile: string,
  sets: Sets,
): Database<Sets> {
  const unlock = lockDataFolder(dataDir);
  const file = databaseFile(dataDir);
  const writer = lazyThread<SqliteThreadCalls>(threadFile, { file });
  const reader = lazyThread<SqliteThreadCalls>(threadFile, { file });
  const bulk = bindQueries(sets, (...query) => reader.call('query', ...query));
  const checkpoints = checkpointer(file, writer, reader);
  return {
    main: bindQueries(sets, (...query) => writer.call('query', ...query)),
    bulk,
    nextReplica: () => bulk,
    pools: [],
    thread: writer,
    jobs: [{ name: 'checkpoint', everyMs: 250, run: checkpoints.run }],
    async close() {
      await reader.stop();
      await writer.call('close').finally(writer.stop).finally(checkpoints.close).finally(unlock);
    },
  };
}

export function serveSqliteQueries(sets: QuerySets): void {
  const store = openSqlite(workerData.file);
  answerCalls<SqliteThreadCalls>({
    query: runQueriesOn(store, sets),
    checkpoint: (mode) => checkpoint(store, mode),
    close: () => store.db.destroy(),
  });
}
