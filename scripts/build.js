import { execSync } from 'node:child_process';
import { chmodSync, rmSync } from 'node:fs';

const run = (command) => execSync(command, { stdio: 'inherit' });

rmSync('dist', { recursive: true, force: true });
run('tsc');
chmodSync('dist/cli/main.js', 0o755);
