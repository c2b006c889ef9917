import { afterAll, onTestFinished } from 'vitest';
import { startCluster, startEmbedded } from './deployment.js';

import { startSharded } from './sharding.js';

const PROFILES = {
  embedded: startEmbedded,
  sharded: startSharded,
  cluster: (env, options) => startCluster({ env, ...options }),
};

/** Stops a server or a deployment when the file's tests end. */
export async function use(starting) {
  const started = await starting;
  afterAll(() => started.stop());
  return started;
}

/** Flashgate in the profile that this test project is for. */
export const useFlashgate = (env, options) => use(PROFILES[process.env.TEST_PROFILE](env, options));

/** Stops a server or a deployment when the present test ends. */
export async function forThisTest(starting) {
  const started = await starting;
  onTestFinished(() => started.stop());
  return started;
}
