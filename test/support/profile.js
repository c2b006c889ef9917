import { afterAll } from 'vitest';
import { startEmbedded } from './deployment.js';

/** Flashgate in the profile that this test project is for, stopped when the file's tests end. */
export async function useFlashgate(env) {
  const flashgate = await startEmbedded(env);
  afterAll(flashgate.stop);
  return flashgate;
}
