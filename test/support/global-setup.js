import { execFileSync } from 'node:child_process';
import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Vitest sets NODE_ENV to "test", under which Vite would build other pages than those that ship. */
const build = () =>
  execFileSync(process.execPath, ['scripts/build.js'], {
    stdio: 'inherit',
    env: { ...process.env, NODE_ENV: 'production' },
  });

export default function setUp(project) {
  // Most tests start real processes from dist/, so every run and every rerun builds it from the source first.
  build();
  project.onTestsRerun(build);

  // The whole run shares one temporary folder, because Vitest ends its workers before they can clean up.
  const folder = mkdtempSync(join(tmpdir(), 'fg-'));
  chmodSync(folder, 0o755);
  process.env.TMPDIR = folder;
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}
