// TypeBox and Kysely are a thousand small files, and each thread would spend a third of its start on loading them.
// So each becomes one file in dist/, which the compiled source then imports.
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'vite';

const FOLDER = 'dist/libraries';
const ENTRIES = ['kysely', 'typebox', 'typebox/compile', 'typebox/value'];
const LICENCES = { kysely: 'LICENSE', typebox: 'license' };

export async function joinLibraries() {
  const compiled = readdirSync('dist', { recursive: true }).filter((name) => name.endsWith('.js'));
  for (const file of compiled.map((name) => join('dist', name))) {
    const joined = (entry) => relative(dirname(file), join(FOLDER, `${entry}.js`)).replaceAll('\\', '/');
    const text = readFileSync(file, 'utf8');
    const pattern = new RegExp(`from '(${ENTRIES.join('|')})';`, 'g');
    writeFileSync(
      file,
      text.replace(pattern, (_import, entry) => `from '${joined(entry)}';`),
    );
  }
  const input = Object.fromEntries(ENTRIES.map((entry) => [entry, fileURLToPath(import.meta.resolve(entry))]));
  await build({
    configFile: false,
    logLevel: 'warn',
    ssr: { noExternal: true },
    build: { ssr: true, outDir: FOLDER, rolldownOptions: { input } },
  });
  for (const [name, file] of Object.entries(LICENCES)) cpSync(`node_modules/${name}/${file}`, `${FOLDER}/${name}.txt`);
}
