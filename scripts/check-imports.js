// Fails if an import runs the wrong way between the folders of src/.
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';

const features = [...readFileSync('src/app/features.ts', 'utf8').matchAll(/^ {2}(\w+): /gm)].map(([, name]) => name);
/** A folder may import only from those before it. Biome finds the cycles between files. */
const ORDER = [
  'contract',
  'client',
  'connector',
  'platform',
  'feature',
  'files',
  ...features,
  'app',
  'rehearsal',
  'shop-check',
  'cli',
];
const TUNING = 'src/platform/http/tuning/';

function faultIn(importer, imported) {
  const [from, to] = [importer, imported].map((path) => path.split('/')[1]);
  if (!imported.startsWith('src/')) return undefined;
  if (importer.startsWith('web/'))
    return ['contract', 'client'].includes(to) ? undefined : 'a page may use only the contract and the client';
  if (!ORDER.includes(from)) return `the folder ${from} is not listed in src/app/features.ts`;
  if (ORDER.indexOf(to) > ORDER.indexOf(from)) return `${from} comes before ${to}`;
  const isInsideTuning = imported.startsWith(TUNING) && imported !== `${TUNING}index.ts`;
  return isInsideTuning && !importer.startsWith(TUNING) ? 'only the index of tuning may be imported' : undefined;
}

for (const root of ['src', 'web']) {
  for (const name of readdirSync(root, { recursive: true }).filter((name) => /\.tsx?$/.test(name))) {
    const file = posix.join(root, name.replaceAll('\\', '/'));
    for (const [, specifier] of readFileSync(file, 'utf8').matchAll(/(?:from |import ?\(?)'(\.[^']+)'/g)) {
      const fault = faultIn(file, posix.join(posix.dirname(file), specifier));
      if (!fault) continue;
      console.error(`${file} must not import ${specifier}: ${fault}.`);
      process.exitCode = 1;
    }
  }
}
