import { copyOldRooms } from '../line/old-rooms.ts';
import type { Mailer } from '../messages/mailer.ts';
import { processRoutes } from '../monitoring/process-routes.ts';
import { Membership } from '../nodes/membership.ts';
import type { Providers } from '../payments/providers.ts';
import { loadProviders } from '../payments/providers.ts';
import { Broker } from '../platform/brokers/broker.ts';
import { Timeline } from '../platform/cache/timeline.ts';
import { type Config, type Environment, listenUrl } from '../platform/config.ts';
import { onOutage } from '../platform/errors.ts';
import { type HttpServer, startHttpServer } from '../platform/http/server.ts';
import { createLog } from '../platform/log.ts';
import { Metrics } from '../platform/metrics.ts';
import { startJobs } from '../platform/scheduler.ts';
import { ensureSecrets, keyringsOf, type Secrets } from '../platform/secrets.ts';
import { EVENT_RECEIVERS } from '../sales/sql/outbox.ts';
import { migrateDatabase, openAppDatabase } from './database.ts';
import { buildFeatures, type Features, type Foundation } from './features.ts';
import { jobsOf } from './jobs.ts';
import { describeRoutes } from './openapi.ts';
import { clusterProfile } from './profiles/cluster.ts';
import { embeddedProfile } from './profiles/embedded.ts';
import { addApiRoutes, fastRoutesOf } from './routes.ts';

export interface App {
  url: string;
  secrets: Secrets;
  metrics: Metrics;
  close(): Promise<void>;
}

/** Buyers' pages on other origins may call everything under /v1 but the operator's and the shop's routes. */
const CORS = {
  paths: /^\/v1\/(?!admin\/|shop\/)/,
  requestHeaders: ['Authorization', 'Content-Type', 'Idempotency-Key', 'Flashgate-Challenge'],
};
const BUYER_PATHS = /^\/(v1\/sales|s)\//;

export interface StartOptions {
  /** Gives the metrics of all the processes that share this one's port. */
  allMetrics?(): Promise<string>;
  /** The demo puts these two in the place of outside services. No setting can. */
  mailer?: Mailer;
  providers?: Providers;
}

/** Starts one node: its stores, its features, its HTTP server and its jobs. */
export async function startApp(config: Config, env: Environment, options: StartOptions = {}): Promise<App> {
  let url = listenUrl(config.host, config.port);
  const foundation = { ...(await openStores(config, env, options)), publicUrl: () => config.publicUrl ?? url };
  const { database, profile, secrets, timeline, mailer, clock, log } = foundation;
  const { peers } = profile;
  const membership = new Membership({
    config,
    secrets,
    keyrings: foundation.keyrings,
    queries: database.main.nodes,
    peers,
    timeline,
    sendsMail: Boolean(mailer),
    clock,
  });
  await membership.beat();
  // A node of a cluster cannot know which receivers another node will be started with.
  const consumers = peers
    ? (['gate', ...EVENT_RECEIVERS] as const)
    : (await database.main.nodes.readDeployment()).receivers;
  await database.main.sales.writeOutboxFor([...consumers]);
  await copyOldRooms({ queries: database.main, redis: profile.redis, secret: secrets.secret }, clock());

  const features = buildFeatures(foundation, membership);
  await features.signOuts.follow(clock());
  const server = await serveHttp(foundation, features, membership, options);
  url = listenUrl(config.host, server.port);
  const stopJobs = startJobs(jobsOf(foundation, features, membership), log);
  log.info({ url, role: config.role }, 'Flashgate is listening.');
  return {
    url,
    secrets,
    metrics: foundation.metrics,
    async close() {
      await server.close();
      await stopJobs();
      await features.saleTraffic.save().catch(onOutage(undefined));
      await membership.leave();
      features.shedder.close();
      mailer?.close();
      await Promise.all([profile.close(), foundation.eventBroker?.close()]);
      await database.close();
    },
  };
}

/** This is the one place that picks a profile. */
async function openStores(
  config: Config,
  env: Environment,
  options: StartOptions,
): Promise<Omit<Foundation, 'publicUrl'>> {
  const { smtp } = config;
  const mailer = smtp ? (await import('../messages/smtp.ts')).smtpMailer({ ...config, smtp }) : options.mailer;
  const database = openAppDatabase(config);
  const secrets = ensureSecrets(config, env);
  const keyrings = keyringsOf(secrets, env);
  await (config.migrateOnStart ? migrateDatabase(database) : database.main.format.check());

  const { eventsUrl, redisUrl, role } = config;
  const eventBroker = eventsUrl && role !== 'api' ? await Broker.at(eventsUrl, 'events') : undefined;
  const parts = {
    config,
    database,
    timeline: new Timeline(),
    clock: Date.now,
    log: createLog(config.logLevel),
    metrics: new Metrics(),
  };
  const profile = await (redisUrl ? clusterProfile(redisUrl, parts) : embeddedProfile(parts));
  const providers = options.providers ?? (await loadProviders(env, parts.log));
  return { ...parts, secrets, keyrings, profile, eventBroker, mailer, providers };
}

function serveHttp(
  foundation: Foundation,
  features: Features,
  membership: Membership,
  { allMetrics }: StartOptions,
): Promise<HttpServer> {
  const { config, secrets, database, profile, log, metrics } = foundation;
  const isWorker = config.role === 'worker';
  const fastRoutes = isWorker ? [] : fastRoutesOf(foundation, features);
  return startHttpServer({
    host: config.host,
    port: config.port,
    cors: { ...CORS, origins: config.corsOrigins },
    fastRoutes,
    async addRoutes(api) {
      if (!isWorker) {
        await describeRoutes(api, fastRoutes);
        addApiRoutes(api, foundation, features, membership);
      }
      processRoutes(api, {
        checkReady: profile.checkReady,
        readMetrics: allMetrics ?? (() => metrics.registry.metrics()),
        callers: features.callers,
        adminKey: secrets.adminKey,
        metricsKey: config.metricsKey,
      });
    },
    noRouteMessage: isWorker ? 'This node is a worker. Ask an API node.' : 'There is no such route.',
    takeReplies() {
      database.thread.takeReplies();
      profile.redis?.thread.takeReplies();
    },
    requestsBetweenReplies: profile.requestsBetweenReplies,
    deferrablePaths: BUYER_PATHS,
    log,
    metrics,
  });
}
