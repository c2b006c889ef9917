import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { App, StartOptions } from '../app/start.ts';
import { type Environment, readConfig } from '../platform/config.ts';

/** Starts an embedded Flashgate on loopback, whose data is deleted when the process ends. */
export async function startThrowaway(settings: Environment, standIns?: StartOptions): Promise<App> {
  const { startApp } = await import('../app/start.ts');
  const folder = mkdtempSync(join(tmpdir(), 'flashgate-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  const env = { ...settings, FLASHGATE_DATA_DIR: folder, FLASHGATE_LOG_LEVEL: 'error' };
  return startApp(readConfig(env), env, standIns);
}
