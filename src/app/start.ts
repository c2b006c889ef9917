import { collectDefaultMetrics } from 'prom-client';
import { drandBeacon } from '../line/beacon.ts';
import { loadProviders } from '../payments/providers.ts';
import { Broker } from '../platform/brokers/broker.ts';
import { REAL_CHANCE } from '../platform/chance.ts';
import { steadyClock } from '../platform/clock.ts';
import { type Config, type Environment, listenUrl } from '../platform/config.ts';
import { LoadShedder } from '../platform/http/load-shedder.ts';
import { createLog } from '../platform/log.ts';
import type { Metrics } from '../platform/metrics.ts';
import { postWebhook } from '../platform/post-webhook.ts';
import { ensureSecrets, keyringsOf, type Secrets } from '../platform/secrets.ts';
import { migrateDatabase, openAppDatabase } from './database.ts';
import { type Surroundings, startNode } from './node.ts';
import { serveRoutes } from './routes.ts';

export interface App {
  url: string;
  secrets: Secrets;
  metrics: Metrics;
  close(): Promise<void>;
}

/** The demo puts a mailer and providers in the place of outside services. No setting can. */
export type StartOptions = Partial<Pick<Surroundings, 'allMetrics' | 'mailer' | 'texter' | 'providers'>>;

/** Starts one node in the real world: its stores, its features, its HTTP server and its jobs. */
export async function startApp(config: Config, env: Environment, options: StartOptions = {}): Promise<App> {
  const { smtp, eventsUrl, role } = config;
  let url = listenUrl(config.host, config.port);
  const clock = steadyClock(globalThis);
  const log = createLog(config.logLevel);
  const mailer = smtp ? (await import('../messages/smtp.ts')).smtpMailer({ ...config, smtp }) : options.mailer;
  const texter = config.smsUrl
    ? await (await import('../messages/texts/load.ts')).loadTexter(config.smsUrl)
    : options.texter;
  const database = openAppDatabase(config);
  const secrets = ensureSecrets(config, env);
  const keyrings = keyringsOf(secrets, env);
  await (config.migrateOnStart ? migrateDatabase(database) : database.main.format.check());
  const shedder = new LoadShedder(config.maxLagMs, clock);
  const node = await startNode({
    config,
    secrets,
    keyrings,
    clock,
    chance: REAL_CHANCE,
    log,
    shedder,
    database,
    postWebhook,
    publicUrl: () => config.publicUrl ?? url,
    mailer,
    texter,
    beacon: drandBeacon(config.beaconUrl),
    providers: options.providers ?? (await loadProviders(env, log, { clock, chance: REAL_CHANCE })),
    eventBroker: eventsUrl && role !== 'api' ? await Broker.at(eventsUrl, 'events') : undefined,
    allMetrics: options.allMetrics,
  });
  const { metrics } = node.app;
  collectDefaultMetrics({ register: metrics.registry, eventLoopMonitoringPrecision: 20 });
  const server = await serveRoutes(node);
  url = listenUrl(config.host, server.port);
  node.scheduler.start(node.jobs);
  log.info({ url, role }, 'Flashgate is listening.');
  return {
    url,
    secrets,
    metrics,
    async close() {
      await server.close();
      shedder.close();
      await node.stop();
    },
  };
}
