import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { mustRun, tempFolder } from './processes.js';

/** Gives the path of the package's tarball. It packs a copy, because packing builds again and other tests are using dist/. */
export async function packFlashgate() {
  const staging = tempFolder('pack');
  const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
  for (const part of [...manifest.files, 'README.md']) cpSync(part, join(staging, part), { recursive: true });
  writeFileSync(join(staging, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }));
  return join(staging, (await mustRun('npm', ['pack', '--silent'], { cwd: staging })).trim());
}
