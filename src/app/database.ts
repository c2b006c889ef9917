import type { Config } from '../platform/config.ts';
import { packageFile } from '../platform/package-files.ts';
import type { Database } from '../platform/sql/database.ts';
import { openServerDatabase } from '../platform/sql/server-database.ts';
import { openSqliteDatabase } from '../platform/sql/sqlite/database.ts';
import { QUERIES } from './queries.ts';

export type AppDatabase = Database<typeof QUERIES>;

export function openAppDatabase(config: Config): AppDatabase {
  return config.databaseUrl
    ? openServerDatabase(config.databaseUrl, config.replicaUrls, packageFile('dist/app/sql-server-thread.js'), QUERIES)
    : openSqliteDatabase(config.dataDir, packageFile('dist/app/sqlite-thread.js'), QUERIES);
}

/** A server's long statements need the patient pool. SQLite's must run on the thread that writes. */
export const migrateDatabase = (database: AppDatabase) =>
  (database.pools.length > 0 ? database.bulk : database.main).format.migrate();
