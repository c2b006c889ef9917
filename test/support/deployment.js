import { driver } from './driver.js';
import { startNode } from './flashgate.js';
import { tempFolder } from './processes.js';
import { startRedis } from './redis.js';
import { startSql } from './sql.js';

/** A test's whole crowd has one address and a machine that stalls, so it gets no rules and no shedding unless it asks. */
const withGuards = (env, guards) => (guards === 'default' ? env : { FLASHGATE_MAX_LAG_MS: 60_000, ...env });

async function settled(flashgate, guards) {
  if (guards !== 'default') await flashgate.setRules([]);
  return flashgate;
}

export async function startEmbedded(env = {}, { guards, port, ...options } = {}) {
  const node = await startNode(
    { FLASHGATE_DATA_DIR: tempFolder('data'), FLASHGATE_PORT: port, ...withGuards(env, guards) },
    options,
  );
  return settled({ ...driver([node.url]), apis: [node], nodes: [node], stop: () => node.stop() }, guards);
}

/**
 * API nodes and workers, all started at once. Redis and MariaDB are started too, and stopped with the cluster,
 * unless `redis` or `databaseUrl` is given.
 */
export async function startCluster({ env = {}, apis = 2, workers = 2, guards, port, ...given } = {}) {
  const [redis, sql] = await Promise.all([given.redis ?? startRedis(), given.databaseUrl ? undefined : startSql()]);
  const databaseUrl = given.databaseUrl ?? (await sql.newDatabase());
  const shared = { FLASHGATE_REDIS_URL: redis.url, FLASHGATE_DATABASE_URL: databaseUrl, ...withGuards(env, guards) };
  const roles = [...Array(apis).fill('api'), ...Array(workers).fill('worker')];
  const nodes = await Promise.all(
    roles.map((role, index) =>
      startNode({ FLASHGATE_ROLE: role, FLASHGATE_PORT: index === 0 ? port : undefined, ...shared }),
    ),
  );
  const cluster = {
    ...driver(nodes.slice(0, apis).map((node) => node.url)),
    nodes,
    apis: nodes.slice(0, apis),
    workers: nodes.slice(apis),
    redis,
    sql,
    databaseUrl,
    stop: () => Promise.all([...nodes, sql, !given.redis && redis].map((part) => part?.stop?.())),
  };
  return settled(cluster, guards);
}
