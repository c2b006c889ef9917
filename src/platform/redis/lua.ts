import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';

export interface Script {
  source: string;
  sha: string;
}

/** Reads the script beside a module. A line `--include name.lua` stands for that file. */
export function loadScript(name: string, moduleUrl: string): Script {
  const read = (file: string) => readFileSync(new URL(file, moduleUrl), 'utf8');
  const source = read(name).replace(/^--include (\S+)$/gm, (_line, file) => read(file));
  return { source, sha: hash('sha1', source) };
}
