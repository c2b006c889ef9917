// Lets `npm start` and `npm test` work on a fresh clone, and after the lock file has changed.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';

const changedAt = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  execSync('npm ci --include=dev', { stdio: 'inherit' });
}
