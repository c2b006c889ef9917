import { execSync } from 'node:child_process';
import { chmodSync, cpSync, readFileSync, rmSync } from 'node:fs';
import { build } from 'vite';
import { joinLibraries } from './join-libraries.js';

const oldest = JSON.parse(readFileSync('web/browsers.json', 'utf8'));
const target = [
  `safari${oldest.safari}`,
  `ios${oldest.safari_ios}`,
  `chrome${oldest.chrome}`,
  `firefox${oldest.firefox}`,
];

const bundle = (app, options) =>
  build({
    configFile: false,
    logLevel: 'warn',
    base: './',
    ssr: { noExternal: true },
    build: { outDir: `dist/web/${app}`, emptyOutDir: false, modulePreload: false, target, ...options },
  });

rmSync('dist', { recursive: true, force: true });
execSync('tsc', { stdio: 'inherit' });
cpSync('src', 'dist', { recursive: true, filter: (path) => !path.endsWith('.ts') });
chmodSync('dist/cli/main.js', 0o755);
await joinLibraries();

for (const app of ['buyer', 'console']) {
  // The styles are put into the page, so no script may ask for them as a file.
  await bundle(app, {
    manifest: 'manifest.json',
    cssCodeSplit: false,
    rolldownOptions: { input: `web/${app}/main.tsx` },
  });
}
await bundle('buyer', {
  lib: { entry: 'web/buyer/embed.ts', formats: ['iife'], name: 'embed', fileName: () => 'embed.js' },
});
await bundle('buyer', { ssr: 'web/buyer/prerender.tsx' });
await bundle('console', { ssr: 'web/console/report-file.tsx' });
await bundle('mail', { ssr: 'web/mail/write.tsx' });
