import { Breaker } from '../runtime/breaker.ts';
import type { Config } from '../runtime/config.ts';
import { Outage } from '../runtime/errors.ts';
import { packageFile } from '../runtime/package-files.ts';
import { lazyThread } from '../runtime/thread.ts';
import { checkpointer } from './checkpointer.ts';
import { type Ledger, ledgerOver, type Run, runOn } from './ledger.ts';
import { openMysql } from './mysql.ts';
import { PoolDriver } from './mysql-driver.ts';
import { readMysqlUrl } from './mysql-url.ts';
import { databaseFile, lockDataFolder } from './sqlite.ts';

export interface Ledgers {
  ledger: Ledger;
  /** The same data over other connections, for long reads that must not hold up a purchase. */
  bulk: Ledger;
  /** Like `bulk`, but may lag: the next replica in turn, if there are any. */
  reports(): Ledger;
  migrate(): Promise<void>;
  /** SQLite only. To be called several times a second. */
  checkpoint?(): Promise<void>;
  /** Takes the replies to `ledger`'s calls now. Those of long reads can wait for the event loop. */
  takeReplies(): void;
  pools: { name: string; driver: PoolDriver; breaker: Breaker }[];
  close(): Promise<void>;
}

const QUICK = { connections: 10, queryTimeoutMs: 8000 };
const PATIENT = { connections: 4, queryTimeoutMs: 120_000 };

export function openLedgers(config: Config): Ledgers {
  return config.databaseUrl ? onMysql(config.databaseUrl, config.replicaUrls) : onSqlite(config.dataDir);
}

function onSqlite(dataDir: string): Ledgers {
  const unlock = lockDataFolder(dataDir);
  const file = databaseFile(dataDir);
  const start = () => lazyThread(packageFile('dist/ledger/sqlite-thread.js'), { file });
  const [writer, reader] = [start(), start()];
  const [ledger, bulk] = [ledgerOver(writer.call), ledgerOver(reader.call)];
  const checkpoints = checkpointer(file, writer, reader);
  return {
    ledger,
    bulk,
    reports: () => bulk,
    migrate: ledger.migrate,
    checkpoint: checkpoints.run,
    takeReplies: writer.takeReplies,
    pools: [],
    async close() {
      await reader.stop();
      await ledger.close().finally(writer.stop).finally(checkpoints.close).finally(unlock);
    },
  };
}

function onMysql(primaryUrl: string, replicaUrls: string[]): Ledgers {
  const primary = readMysqlUrl('FLASHGATE_DATABASE_URL', primaryUrl);
  const pools: Ledgers['pools'] = [];
  function connect(name: string, driver: PoolDriver): Run {
    const breaker = new Breaker(name);
    const run = runOn(openMysql(driver));
    pools.push({ name, driver, breaker });
    return (operation, args) => breaker.run(() => run(operation, args));
  }
  const runInBulk = connect('sql_bulk', new PoolDriver(primary, PATIENT));
  const bulk = ledgerOver(runInBulk);
  const replicas = replicaUrls.map((url, index) => {
    const run = connect(
      `sql_replica_${index + 1}`,
      new PoolDriver(readMysqlUrl('FLASHGATE_REPLICA_URLS', url), PATIENT),
    );
    return ledgerOver((operation, args) =>
      run(operation, args).catch((error) =>
        error instanceof Outage ? runInBulk(operation, args) : Promise.reject(error),
      ),
    );
  });
  const quick = new PoolDriver(primary, QUICK);
  let turn = 0;
  return {
    ledger: ledgerOver(connect('sql', quick)),
    bulk,
    reports: () => replicas[turn++ % replicas.length] ?? bulk,
    migrate: bulk.migrate,
    takeReplies: () => quick.takeReplies(),
    pools,
    async close() {
      await Promise.all(pools.map(({ driver }) => driver.destroy()));
    },
  };
}
