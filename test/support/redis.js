import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cached, freePort, launch, mustRun, tempFolder, until } from './processes.js';

const install = 'apt-get install redis-server';
const PROGRAMS = {
  redis: ['redis-server', install],
  valkey: [cached('valkey/bin/valkey-server'), 'micromamba create -y -p .cache/valkey -c conda-forge valkey-server'],
};

export const redisCli = (port, ...args) =>
  mustRun('redis-cli', ['-h', '127.0.0.1', '-p', port, ...args].map(String), { install }).then((text) => text.trim());

/** One redis-server, which keeps its port and folder over restarts. */
export async function startRedis(settings = [], { sentinel, program = 'redis' } = {}) {
  const [command, install] = PROGRAMS[program];
  const [port, folder] = [await freePort(), tempFolder('redis')];
  const file = join(folder, 'redis.conf');
  const durable = ['appendonly yes', 'save ""', 'repl-diskless-sync-delay 0'];
  writeFileSync(
    file,
    [`port ${port}`, 'bind 127.0.0.1', `dir ${folder}`, ...(sentinel ? [] : durable), ...settings].join('\n'),
  );
  const server = { port, url: `redis://127.0.0.1:${port}`, call: (...args) => redisCli(port, ...args) };
  server.start = async () => {
    server.process = launch(command, [file, ...(sentinel ? ['--sentinel'] : [])], { install });
    await server.process.ready(async () => (await server.call('ping')) === 'PONG');
    return server;
  };
  server.stop = () => server.process.stop();
  return server.start();
}

/** A primary, a replica and one Sentinel. */
export async function startSentinel() {
  const first = await startRedis();
  const servers = [first, await startRedis([`replicaof 127.0.0.1 ${first.port}`])];
  const watching = ['monitor main 127.0.0.1 PORT 1', 'down-after-milliseconds main 1000', 'failover-timeout main 2000'];
  await until('the replica to follow', async () => /state=online/.test(await first.call('info', 'replication')));
  const sentinel = await startRedis(
    watching.map((line) => `sentinel ${line.replace('PORT', first.port)}`),
    { sentinel: true },
  );
  async function primary() {
    const port = Number((await sentinel.call('sentinel', 'get-master-addr-by-name', 'main')).split('\n')[1]);
    return servers.find((server) => server.port === port);
  }
  return {
    url: `redis+sentinel://127.0.0.1:${sentinel.port}/main`,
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

export async function startRedisCluster() {
  const servers = [];
  while (servers.length < 3)
    servers.push(await startRedis(['cluster-enabled yes', `cluster-port ${await freePort()}`]));
  const hosts = servers.map(({ port }) => `127.0.0.1:${port}`);
  await mustRun('redis-cli', ['--cluster', 'create', ...hosts, '--cluster-yes'], { install });
  for (const server of servers) {
    await until('the cluster to form', async () => /cluster_state:ok/.test(await server.call('cluster', 'info')));
  }
  return { url: `redis+cluster://${hosts}`, servers, stop: () => Promise.all(servers.map((server) => server.stop())) };
}
