import { Admission } from './admission/admission.ts';
import { Catalog } from './catalog/catalog.ts';
import { StatusBoard } from './catalog/status.ts';
import { startServer } from './http/server.ts';
import { startJobs } from './jobs/scheduler.ts';
import { openLedgers } from './ledger/open.ts';
import { auditing } from './operate/audit.ts';
import { SaleEditor } from './operate/sales.ts';
import { clusterProfile } from './profiles/cluster.ts';
import { embeddedProfile } from './profiles/embedded.ts';
import { buying } from './purchase/buying.ts';
import { Settling } from './purchase/settling.ts';
import { SoldOutMemory } from './purchase/sold-out.ts';
import { type Config, type Environment, listenUrl } from './runtime/config.ts';
import { createLog } from './runtime/log.ts';
import { ensureSecrets, type Secrets } from './runtime/secrets.ts';

export interface App {
  url: string;
  secrets: Secrets;
  close(): Promise<void>;
}

export async function startApp(config: Config, env: Environment): Promise<App> {
  const [clock, log] = [Date.now, createLog(config.logLevel)];
  const ledgers = openLedgers(config, config.redisUrl ? ['gate'] : []);
  const { ledger, bulk } = ledgers;
  const secrets = ensureSecrets(config, env);
  await (config.migrateOnStart ? ledgers.migrate() : ledger.checkFormat());

  const surroundings = { config, ledgers, clock, log };
  const profile = await (config.redisUrl
    ? clusterProfile(config.redisUrl, surroundings)
    : embeddedProfile(surroundings));
  const { desk } = profile;
  const catalog = new Catalog(ledger, profile.sharedCache);
  const admission = new Admission(secrets);
  const soldOut = new SoldOutMemory(desk, clock);
  const settling = new Settling(ledger, desk, soldOut, clock);
  const server = await startServer({
    config,
    secrets,
    log,
    clock,
    ledgers,
    catalog,
    admission,
    soldOut,
    desk,
    settling,
    status: new StatusBoard({ clock, stock: (sale) => desk.stock(sale) }),
    buy: buying(admission, desk, soldOut),
    editor: new SaleEditor(ledger, catalog, desk, clock),
    audit: auditing(bulk, profile.gate, clock),
    checkReady: profile.checkReady,
  });
  const workerJobs = [
    ...profile.jobs,
    profile.onOneNode({ name: 'expiry', everyMs: 250, run: () => settling.expireHolds() }),
  ];
  const stopJobs = startJobs(config.role === 'api' ? [] : workerJobs, log);
  const url = listenUrl(config.host, server.port);
  log.info({ url, role: config.role }, 'Flashgate is listening.');
  return {
    url,
    secrets,
    async close() {
      await server.close();
      await stopJobs();
      await profile.close();
      await ledgers.close();
    },
  };
}
