import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** The path of a file that ships with the package; the same whether this module runs from src/ or dist/. */
export function packageFile(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}

export const packageVersion: string = JSON.parse(readFileSync(packageFile('package.json'), 'utf8')).version;
