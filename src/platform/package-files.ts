import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** Gives the path of a file that ships with the package, whether this module runs from src/ or from dist/. */
export function packageFile(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}

export const packageVersion: string = JSON.parse(readFileSync(packageFile('package.json'), 'utf8')).version;
