import { driver } from './driver.js';
import { startNode } from './flashgate.js';
import { tempFolder } from './processes.js';
import { startRedis } from './redis.js';
import { startSql } from './sql.js';

export async function startEmbedded(env = {}, options = {}) {
  const node = await startNode({ FLASHGATE_DATA_DIR: tempFolder('data'), ...env }, options);
  return { ...driver([node.url]), apis: [node], nodes: [node], stop: () => node.stop() };
}

/**
 * API nodes and workers, all started at once. Redis and MariaDB are started too, and stopped with the cluster,
 * unless `redis` or `databaseUrl` is given.
 */
export async function startCluster({ env = {}, apis = 2, workers = 2, ...given } = {}) {
  const [redis, sql] = await Promise.all([given.redis ?? startRedis(), given.databaseUrl ? undefined : startSql()]);
  const databaseUrl = given.databaseUrl ?? (await sql.newDatabase());
  const shared = { FLASHGATE_REDIS_URL: redis.url, FLASHGATE_DATABASE_URL: databaseUrl, ...env };
  const roles = [...Array(apis).fill('api'), ...Array(workers).fill('worker')];
  const nodes = await Promise.all(roles.map((role) => startNode({ FLASHGATE_ROLE: role, ...shared })));
  return {
    ...driver(nodes.slice(0, apis).map((node) => node.url)),
    nodes,
    apis: nodes.slice(0, apis),
    workers: nodes.slice(apis),
    redis,
    sql,
    databaseUrl,
    stop: () => Promise.all([...nodes, sql, !given.redis && redis].map((part) => part?.stop?.())),
  };
}
