import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cached, freePort, launch, mustRun, tempFolder, until } from './processes.js';

const install = 'apt-get install redis-server';
const PROGRAMS = {
  redis: ['redis-server', install],
  valkey: [cached('valkey/bin/valkey-server'), 'micromamba create -y -p .cache/valkey -c conda-forge valkey-server'],
};

/** It has characters that a URL must encode. */
const REDIS_PASSWORD = 'p@ss/word';
const LOGIN = `:${encodeURIComponent(REDIS_PASSWORD)}@`;

const urlOf = (kind, rest, tls) =>
  tls ? `rediss${kind}://${LOGIN}${rest}?ssl-ca=${tls.ca}` : `redis${kind}://${LOGIN}${rest}`;

const redisCli = (args, tls) =>
  mustRun('redis-cli', [...(tls ? ['--tls', '--cacert', tls.ca] : []), ...args].map(String), {
    install,
    env: { ...process.env, REDISCLI_AUTH: REDIS_PASSWORD },
  }).then((text) => text.trim());

/** One redis-server with a password, which keeps its port and folder over restarts. With `tls`, it speaks only TLS. */
export async function startRedis(settings = [], { sentinel, program = 'redis', tls, isOpen } = {}) {
  const [command, install] = PROGRAMS[program];
  const [port, folder] = [await freePort(), tempFolder('redis')];
  const file = join(folder, 'redis.conf');
  const durable = ['appendonly yes', 'save ""', 'repl-diskless-sync-delay 0', `masterauth ${REDIS_PASSWORD}`];
  const listening = tls
    ? [
        'port 0',
        `tls-port ${port}`,
        `tls-cert-file ${tls.cert}`,
        `tls-key-file ${tls.key}`,
        `tls-ca-cert-file ${tls.ca}`,
        'tls-auth-clients no',
        'tls-replication yes',
        'tls-cluster yes',
      ]
    : [`port ${port}`];
  const login = isOpen ? [] : [`requirepass ${REDIS_PASSWORD}`];
  writeFileSync(
    file,
    [...listening, 'bind 127.0.0.1', `dir ${folder}`, ...login, ...(sentinel ? [] : durable), ...settings].join('\n'),
  );
  const server = {
    port,
    url: urlOf('', `127.0.0.1:${port}`, tls),
    call: (...args) => redisCli(['-h', '127.0.0.1', '-p', port, ...args], tls),
  };
  server.start = async () => {
    server.process = launch(command, [file, ...(sentinel ? ['--sentinel'] : [])], { install });
    await server.process.ready(async () => (await server.call('ping')) === 'PONG');
    return server;
  };
  server.stop = () => server.process.stop();
  return server.start();
}

/** A primary, a replica and one Sentinel. With `isOpen`, the Sentinel asks for no password. */
export async function startSentinel({ tls, isOpen } = {}) {
  const first = await startRedis([], { tls });
  const servers = [first, await startRedis([`replicaof 127.0.0.1 ${first.port}`], { tls })];
  const watching = [
    `monitor main 127.0.0.1 ${first.port} 1`,
    `auth-pass main ${REDIS_PASSWORD}`,
    'down-after-milliseconds main 1000',
    'failover-timeout main 2000',
  ];
  await until('the replica to follow', async () => /state=online/.test(await first.call('info', 'replication')));
  const sentinel = await startRedis(
    watching.map((line) => `sentinel ${line}`),
    { sentinel: true, tls, isOpen },
  );
  async function primary() {
    const port = Number((await sentinel.call('sentinel', 'get-master-addr-by-name', 'main')).split('\n')[1]);
    return servers.find((server) => server.port === port);
  }
  return {
    url: urlOf('+sentinel', `127.0.0.1:${sentinel.port}/main`, tls),
    servers,
    primary,
    call: async (...args) => (await primary()).call(...args),
    async failOver() {
      const before = await primary();
      // Sentinel gives a failover up if the replica is slow, and refuses another while one runs.
      const hasChanged = async () =>
        (await primary()) !== before || !(await sentinel.call('sentinel', 'failover', 'main'));
      await until('the primary to change', hasChanged, 60_000);
    },
    stop: () => Promise.all([sentinel, ...servers].map((server) => server.stop())),
  };
}

export async function startRedisCluster({ tls } = {}) {
  const servers = [];
  while (servers.length < 3)
    servers.push(await startRedis(['cluster-enabled yes', `cluster-port ${await freePort()}`], { tls }));
  const hosts = servers.map(({ port }) => `127.0.0.1:${port}`);
  await redisCli(['--cluster', 'create', ...hosts, '--cluster-yes'], tls);
  for (const server of servers) {
    await until('the cluster to form', async () => /cluster_state:ok/.test(await server.call('cluster', 'info')));
  }
  return {
    url: urlOf('+cluster', hosts, tls),
    servers,
    stop: () => Promise.all(servers.map((server) => server.stop())),
  };
}
