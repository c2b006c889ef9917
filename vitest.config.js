import { defineConfig } from 'vitest/config';

/** These behave alike on any SQL server, so a cluster runs them on MariaDB alone. */
const BESIDE_SQL =
  'test/behaviour/{algorithms,connections,identity-provider,limits,overload,page,rehearsal,roles,shared-addresses}.test.ts';

const project = (name, folders, env, exclude = []) => ({
  test: {
    name,
    include: folders.map((folder) => `test/${folder}/*.test.ts`),
    exclude,
    env,
    testTimeout: 90_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 15_000, interval: 50 } },
  },
});

export default defineConfig({
  test: {
    maxWorkers: 2,
    globalSetup: 'test/support/global-setup.js',
    forceRerunTriggers: ['src', 'web'].map((folder) => `${import.meta.dirname}/${folder}/**`),
    projects: [
      project('embedded', ['unit', 'tuning', 'ledger', 'behaviour', 'embedded'], {
        TEST_PROFILE: 'embedded',
        TEST_ENGINE: 'sqlite',
      }),
      project('cluster', ['ledger', 'behaviour', 'faults', 'cluster'], {
        TEST_PROFILE: 'cluster',
        TEST_ENGINE: 'mariadb',
      }),
      project(
        'postgres',
        ['ledger', 'behaviour', 'faults', 'postgres'],
        {
          TEST_PROFILE: 'cluster',
          TEST_ENGINE: 'postgres',
        },
        [BESIDE_SQL],
      ),
      project('browser-embedded', ['browser'], { TEST_PROFILE: 'embedded' }),
      project('browser-cluster', ['browser'], { TEST_PROFILE: 'cluster' }),
      project('brokers', ['brokers']),
      project('sharding', ['behaviour', 'sharding'], { TEST_PROFILE: 'sharded' }, [BESIDE_SQL]),
      project('vendure', ['vendure']),
      project('deploy', ['deploy']),
      project('mysql', ['ledger', 'mysql'], { TEST_ENGINE: 'mysql' }),
    ],
  },
});
