import { Breaker } from '../breaker.ts';
import { Outage } from '../errors.ts';
import type { Database } from './database.ts';
import { mysqlEngine } from './mysql/engine.ts';
import { readMysqlUrl } from './mysql/url.ts';
import { PoolDriver, type PoolLimits, type ServerEngine } from './pool-driver.ts';
import { postgresEngine } from './postgres/engine.ts';
import { readPostgresUrl } from './postgres/url.ts';
import { bindQueries, type QuerySets, type RunQuery, runQueriesOn } from './queries.ts';

const QUICK = { connections: 10, queryTimeoutMs: 8000 };
const PATIENT = { connections: 4, queryTimeoutMs: 120_000 };

export function engineOf(variable: string, url: string): ServerEngine {
  return url.startsWith('mysql:')
    ? mysqlEngine(readMysqlUrl(variable, url))
    : postgresEngine(readPostgresUrl(variable, url));
}

/** Opens MySQL, MariaDB or PostgreSQL. Each pool has a circuit breaker of its own. */
export function openServerDatabase<Sets extends QuerySets>(
  url: string,
  replicaUrls: string[],
  sets: Sets,
): Database<Sets> {
  const pools: Database<Sets>['pools'] = [];
  function connect(name: string, engine: ServerEngine, limits: PoolLimits): RunQuery {
    const driver = new PoolDriver(engine, limits);
    const breaker = new Breaker(name);
    const run = runQueriesOn(engine.createStore(driver), sets);
    pools.push({ name, driver, breaker });
    return (...query) => breaker.run(() => run(...query));
  }

  const primary = engineOf('FLASHGATE_DATABASE_URL', url);
  const main = bindQueries(sets, connect('sql', primary, QUICK));
  const runInBulk = connect('sql_bulk', primary, PATIENT);
  const bulk = bindQueries(sets, runInBulk);
  const replicas = replicaUrls.map((replicaUrl, index) => {
    const run = connect(`sql_replica_${index + 1}`, engineOf('FLASHGATE_REPLICA_URLS', replicaUrl), PATIENT);
    return bindQueries(sets, (...query) =>
      run(...query).catch((error) => (error instanceof Outage ? runInBulk(...query) : Promise.reject(error))),
    );
  });
  let turn = 0;
  return {
    main,
    bulk,
    nextReplica: () => replicas[turn++ % replicas.length] ?? bulk,
    pools,
    jobs: [],
    async close() {
      await Promise.all(pools.map(({ driver }) => driver.destroy()));
    },
  };
}
