import { openAsBlob } from 'node:fs';
import { rename, rm, stat, writeFile } from 'node:fs/promises';
import { messageOf, SetupError } from '../platform/errors.ts';

export async function readInput(file: string): Promise<Blob> {
  if ((await stat(file).catch(() => undefined))?.isFile()) return openAsBlob(file);
  throw new SetupError(`There is no file ${file}.`);
}

/** The file appears whole or not at all. */
export async function writeOutput(file: string, content: string | AsyncIterable<Uint8Array>): Promise<void> {
  const draft = `${file}.${process.pid}.part`;
  try {
    await writeFile(draft, content);
    await rename(draft, file);
  } catch (error) {
    await rm(draft, { force: true });
    throw new SetupError(`${file} was not written: ${messageOf(error)}`);
  }
}
