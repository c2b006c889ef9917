import type { IncomingMessage } from 'node:http';
import type { Alert } from '../contract/admin-views.ts';
import type { SharedCache } from '../platform/cache/shared-cache.ts';
import type { Timeline } from '../platform/cache/timeline.ts';
import type { Chance } from '../platform/chance.ts';
import type { Clock } from '../platform/clock.ts';
import type { Config } from '../platform/config.ts';
import type { Api } from '../platform/http/api.ts';
import type { FastRoute } from '../platform/http/fast-route.ts';
import type { LoadShedder } from '../platform/http/load-shedder.ts';
import type { Log } from '../platform/log.ts';
import type { Metrics } from '../platform/metrics.ts';
import type { PostWebhook } from '../platform/post-webhook.ts';
import type { Peers } from '../platform/redis/peers.ts';
import type { RedisStore } from '../platform/redis/store.ts';
import type { Job } from '../platform/scheduler.ts';
import type { Keyrings, Secrets } from '../platform/secrets.ts';
import type { Findings } from './findings.ts';
import type { PersonalData } from './personal-data.ts';

/** A feature's `start` gives this to the app, beside the parts that other features may use. */
export interface Feature {
  /** These are answered in front of Fastify. */
  fastRoutes?(): FastRoute[];
  /** The group decides who may call a route. Only `process` routes are served by a worker too. */
  routes?: Partial<Record<'open' | 'shop' | 'admin' | 'process', (api: Api) => void>>;
  /** This is applied to a group before its routes are added. */
  aroundRoutes?: Partial<Record<'shop' | 'admin', (api: Api) => void>>;
  jobs?: Job[];
  /** Each looks for what an operator must know. While one fails, its last alerts stand. */
  alertChecks?: (() => Promise<Alert[]>)[];
  personalData?: PersonalData;
  /** Drops whatever was derived from the database, after that has gone back in time. */
  forget?(): void;
  stop?(): Promise<unknown>;
}

/** Every feature is given this, together with the parts of the profile and of the other features. */
export interface Foundation {
  config: Config;
  secrets: Secrets;
  keyrings: Keyrings;
  clock: Clock;
  chance: Chance;
  log: Log;
  metrics: Metrics;
  findings: Findings;
  timeline: Timeline;
  shedder: Pick<LoadShedder, 'mustShed' | 'isUnderPressure' | 'onRequest'>;
  /** Only a cluster has these three. */
  redis?: RedisStore;
  peers?: Peers;
  sharedCache?: SharedCache;
  /** This list is whole once the node has started. */
  features: Feature[];
  postWebhook: PostWebhook;
  addressOf(request: IncomingMessage, precision?: 'exact'): string;
  /** Gives the address that buyers use. Without a setting, it is known only once the server listens. */
  publicUrl(): string;
  /** Wakes the jobs that sleep. A write to the database does that by itself. */
  wake(): void;
}

/** Holds a feature's own queries, over each kind of connection. `Database` describes those. */
export interface Connections<Queries> {
  main: Queries;
  bulk: Queries;
  nextReplica(): Queries;
}

export const alertIf = (holds: boolean, kind: Alert['kind'], detail: string, subject = ''): Alert[] =>
  holds ? [{ kind, subject, detail }] : [];
