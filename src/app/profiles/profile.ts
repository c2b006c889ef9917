import type { Redis } from 'ioredis';
import type { LimitStore } from '../../admission/limits/limit.ts';
import type { RoomStore } from '../../line/room-store.ts';
import type { Gate } from '../../orders/gate/gate.ts';
import type { OrderPlacer } from '../../orders/placer.ts';
import type { Breaker } from '../../platform/breaker.ts';
import type { SharedCache } from '../../platform/cache/shared-cache.ts';
import type { Timeline } from '../../platform/cache/timeline.ts';
import type { Clock } from '../../platform/clock.ts';
import type { Config } from '../../platform/config.ts';
import type { Log } from '../../platform/log.ts';
import type { Metrics } from '../../platform/metrics.ts';
import type { Peers } from '../../platform/redis/peers.ts';
import type { Job } from '../../platform/scheduler.ts';
import type { AppDatabase } from '../database.ts';

export interface ProfileParts {
  config: Config;
  database: AppDatabase;
  timeline: Timeline;
  clock: Clock;
  log: Log;
  metrics: Metrics;
}

/** Everything that differs between one process and a cluster. */
export interface Profile {
  placer: OrderPlacer;
  limitStore: LimitStore;
  roomStore: RoomStore;
  peers?: Peers;
  gate?: Gate;
  sharedCache?: SharedCache;
  /** Of the stores that only this profile has. */
  breakers: Breaker[];
  /** How long the oldest purchase that is not yet recorded has waited. */
  backlogSeconds(): Promise<number>;
  /** What a worker runs besides the jobs of both profiles. */
  jobs: Job[];
  /** The job, run by one node at a time. */
  onOneNode(job: Job): Job;
  redisClients?(): Redis[];
  /** Rejects with Outage while this node cannot sell. */
  checkReady(): Promise<unknown>;
  close(): Promise<void>;
}
