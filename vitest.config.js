import { defineConfig } from 'vitest/config';

/** `.ci/run` has 45 minutes on two cores, so it repeats a file in another set-up only where that set-up matters most. */
const IS_CI_SELECTION = process.env.TEST_SELECTION === 'ci';

const all = (folder) => `test/${folder}/*.test.ts`;
const inCi = (folder, names) => (IS_CI_SELECTION ? `test/${folder}/@(${names.join('|')}).test.ts` : all(folder));

/** These behave alike on any SQL server, so a cluster runs them on MariaDB alone. */
const BESIDE_SQL =
  'test/behaviour/{algorithms,connections,identity-provider,limits,overload,page,rehearsal,roles,shared-addresses,webhook-receivers}.test.ts';

/** These need only Node too, but each takes a quarter of a minute or more, so `npm test` leaves them to `test:long`. */
const LONG = [
  'test/behaviour/{crash,line,rehearsal,stripe,webhook-receivers}.test.ts',
  'test/embedded/{alipay,check-shop,mail-set-up,restore,start,wechat}.test.ts',
  'test/simulator/{controls,payments}.test.ts',
];
const ON_SQLITE = { TEST_PROFILE: 'embedded', TEST_ENGINE: 'sqlite' };

const project = (name, include, env, exclude = []) => ({
  test: {
    name,
    include,
    exclude,
    env,
    server: { deps: { external: [/\/dist\//] } },
    testTimeout: 180_000,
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
      project('embedded', ['unit', 'tuning', 'ledger', 'behaviour', 'embedded', 'simulator'].map(all), ON_SQLITE, LONG),
      project('embedded-long', LONG, ON_SQLITE),
      project(
        'cluster',
        [
          ...['ledger', 'faults', 'cluster'].map(all),
          inCi('behaviour', ['algorithms', 'limits', 'overload', 'rehearsal']),
        ],
        { TEST_PROFILE: 'cluster', TEST_ENGINE: 'mariadb' },
      ),
      project(
        'postgres',
        ['ledger', 'behaviour', 'faults', 'postgres'].map(all),
        { TEST_PROFILE: 'cluster', TEST_ENGINE: 'postgres' },
        [BESIDE_SQL],
      ),
      project('browser-embedded', [all('browser')], { TEST_PROFILE: 'embedded' }),
      project('browser-cluster', [inCi('browser', ['checkout'])], { TEST_PROFILE: 'cluster' }),
      project('brokers', [all('brokers')]),
      project(
        'sharding',
        [all('sharding'), inCi('behaviour', ['privacy', 'raffle', 'shop'])],
        { TEST_PROFILE: 'sharded' },
        [BESIDE_SQL],
      ),
      project('vendure', [all('vendure')]),
      project('woocommerce', [all('woocommerce')], { TEST_PROFILE: 'embedded' }),
      project('deploy', [all('deploy')]),
      project('mysql', ['ledger', 'mysql'].map(all), { TEST_ENGINE: 'mysql' }),
    ],
  },
});
