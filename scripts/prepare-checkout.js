// Lets `npm start` and `npm test` work on a fresh clone: installs if need be, then builds.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';

const changedAt = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const needsInstall = changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json');

// Installing builds too, through the `prepare` script.
execSync(needsInstall ? 'npm ci --include=dev' : 'npm run --silent build', { stdio: 'inherit' });
