import { Admission } from './admission/admission.ts';
import { Catalog } from './catalog/catalog.ts';
import { StatusBoard } from './catalog/status.ts';
import { startServer } from './http/server.ts';
import { startJobs } from './jobs/scheduler.ts';
import { sqliteLedger } from './ledger/ledger.ts';
import { databaseFile, lockDataFolder } from './ledger/sqlite.ts';
import { audit } from './operate/audit.ts';
import { SaleEditor } from './operate/sales.ts';
import { buying } from './purchase/buying.ts';
import { LedgerDesk } from './purchase/ledger-desk.ts';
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

export function openLedger(config: Config) {
  const unlock = lockDataFolder(config.dataDir);
  const ledger = sqliteLedger(databaseFile(config.dataDir), []);
  return { ...ledger, close: () => ledger.close().finally(unlock) };
}

export async function startApp(config: Config, env: Environment): Promise<App> {
  const [clock, log] = [Date.now, createLog(config.logLevel)];
  const ledger = openLedger(config);
  const secrets = ensureSecrets(config, env);
  await ledger.migrate();

  const desk = new LedgerDesk(ledger, clock);
  const catalog = new Catalog(ledger);
  const admission = new Admission(secrets);
  const soldOut = new SoldOutMemory(desk, clock);
  const settling = new Settling(ledger, desk, soldOut, clock);
  const server = await startServer({
    config,
    secrets,
    log,
    clock,
    catalog,
    admission,
    soldOut,
    desk,
    settling,
    status: new StatusBoard({ clock, stock: (sale) => desk.stock(sale) }),
    buy: buying(admission, desk, soldOut),
    editor: new SaleEditor(ledger, catalog, clock),
    audit: (sale) => audit(ledger, sale),
    checkReady: ledger.checkFormat,
  });
  const stopJobs = startJobs([{ name: 'expiry', everyMs: 250, run: () => settling.expireHolds() }], log);
  const url = listenUrl(config.host, server.port);
  log.info({ url }, 'Flashgate is listening.');
  return {
    url,
    secrets,
    async close() {
      await server.close();
      await stopJobs();
      await ledger.close();
    },
  };
}
