import type { Connections, Feature, Foundation } from '../feature/feature.ts';
import { Findings } from '../feature/findings.ts';
import type { Beacon } from '../line/beacon.ts';
import type { Mailer } from '../messages/mailer.ts';
import type { Providers } from '../payments/providers.ts';
import type { Broker } from '../platform/brokers/broker.ts';
import { Timeline } from '../platform/cache/timeline.ts';
import { addressReader } from '../platform/http/client-address.ts';
import { Metrics } from '../platform/metrics.ts';
import { type Job, Scheduler } from '../platform/scheduler.ts';
import type { AppDatabase } from './database.ts';
import { FEATURE_NAMES, FEATURES, type FeatureName } from './features.ts';
import { clusterProfile } from './profiles/cluster.ts';
import { embeddedProfile } from './profiles/embedded.ts';
import type { Profile } from './profiles/profile.ts';
import { noteUntrustedProxy } from './untrusted-proxy.ts';

/** A lone node is woken by its own writes. This only bounds the delay if someone else writes to its database. */
const LONGEST_SLEEP_MS = 60_000;

/** This is all that a node takes from the world around it. The simulator gives its own. */
export interface Surroundings
  extends Pick<
    Foundation,
    'config' | 'secrets' | 'keyrings' | 'clock' | 'chance' | 'log' | 'shedder' | 'postWebhook' | 'publicUrl'
  > {
  /** The database must be in the present format. */
  database: AppDatabase;
  providers: Providers;
  beacon: Beacon;
  mailer?: Mailer;
  texter?: Mailer;
  eventBroker?: Broker;
  /** Gives the metrics of all the processes that share this one's port. */
  allMetrics?(): Promise<string>;
}

type Start<Name extends FeatureName> = Awaited<ReturnType<(typeof FEATURES)[Name]['load']>>['start'];
type Started = { [Name in FeatureName]: Awaited<ReturnType<Start<Name>>> };
type Base = Surroundings & Foundation & Profile & Pick<AppDatabase, 'pools'> & { readMetrics(): Promise<string> };

/** This does not compile if a feature needs a part that the app does not have. */
const LOADERS: {
  [Name in FeatureName]: {
    load(): Promise<{
      start: (app: Base & Started, queries: Connections<AppDatabase['main'][Name]>) => Feature | Promise<Feature>;
    }>;
  };
} = FEATURES;

export type AppNode = Awaited<ReturnType<typeof startNode>>;

/** Starts everything of a node that is below HTTP, except its jobs. This is the one place that picks a profile. */
export async function startNode(given: Surroundings) {
  const { config, database, clock, log } = given;
  const findings = new Findings(clock);
  const scheduler = new Scheduler({
    clock,
    log,
    // In a cluster any node may have written, so its jobs never sleep past their pause.
    longestSleepMs: config.redisUrl ? 0 : LONGEST_SLEEP_MS,
    onFailure: (_job, error) => findings.noteFailure('jobs', error),
  });
  // A heartbeat is a write too, but gives no job anything to do.
  database.listener.onWrite = (feature) => feature === 'nodes' || scheduler.wake();
  const parts = { ...given, timeline: new Timeline(), metrics: new Metrics() };
  const profile = await (config.redisUrl ? clusterProfile(config.redisUrl, parts) : embeddedProfile(parts));
  const base: Base = {
    ...parts,
    ...profile,
    findings,
    features: [],
    pools: database.pools,
    breakers: [
      ...profile.breakers,
      ...(given.eventBroker?.breakers ?? []),
      ...database.pools.map(({ breaker }) => breaker),
    ],
    addressOf: addressReader(config.trustedProxies, (peer) => noteUntrustedProxy(findings, peer)),
    readMetrics: given.allMetrics ?? (() => parts.metrics.registry.metrics()),
    wake: scheduler.wake,
  };
  const app = base as Base & Started;

  async function startFeature<Name extends FeatureName>(name: Name): Promise<void> {
    const connections = {
      main: database.main[name],
      bulk: database.bulk[name],
      nextReplica: () => database.nextReplica()[name],
    };
    const feature = await (await LOADERS[name].load()).start(app, connections);
    app.features.push(feature);
    Object.assign(app, { [name]: feature });
  }
  for (const name of FEATURE_NAMES) await startFeature(name);

  app.timeline.onChange(() => {
    log.warn('The database has gone back in time. Everything that was derived from it is being rebuilt.');
    for (const feature of app.features) feature.forget?.();
    scheduler.wake();
  });

  const runsHere = ({ on }: Job) =>
    config.role === 'all' || on === 'every node' || (on === 'every API node') === (config.role === 'api');
  const jobs = [...profile.jobs, ...database.jobs, ...app.features.flatMap((feature) => feature.jobs ?? [])]
    .filter(runsHere)
    .map((job) => (job.on === 'one worker' ? profile.onOneNode(job) : job));
  return {
    app,
    jobs,
    scheduler,
    async stop() {
      await scheduler.stop();
      for (const feature of app.features.toReversed()) await feature.stop?.();
      await Promise.all([profile.close(), given.eventBroker?.close()]);
      await database.close();
    },
  };
}
