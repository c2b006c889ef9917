import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Database from 'better-sqlite3';
import { codeOf, messageOf, SetupError } from '../../errors.ts';

export const databaseFile = (dataDir: string) => join(dataDir, 'flashgate.db');

/** Keeps a second server out of the data folder. The system frees the lock however the process ends. */
export function lockDataFolder(dataDir: string): () => void {
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    const lock = new Database(join(dataDir, 'lock'), { timeout: 500 });
    lock.pragma('journal_mode = MEMORY');
    lock.exec('BEGIN EXCLUSIVE');
    return () => lock.close();
  } catch (error) {
    throw new SetupError(
      codeOf(error) === 'SQLITE_BUSY'
        ? `Another Flashgate is using the data folder ${dataDir}. Stop it, or set FLASHGATE_DATA_DIR to another folder.`
        : `The data folder ${dataDir} (FLASHGATE_DATA_DIR) cannot be used: ${messageOf(error).split('\n')[0]}`,
    );
  }
}

/** Copies one moment of the database, while a server may be writing to it. */
export function backUp(file: string, target: string): void {
  mkdirSync(dirname(target), { recursive: true });
  const database = new Database(file, { fileMustExist: true });
  try {
    database.prepare('VACUUM INTO ?').run(target);
  } finally {
    database.close();
  }
}
