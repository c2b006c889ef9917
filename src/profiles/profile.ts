import type { LimitStore } from '../admission/limits/limit.ts';
import type { RoomStore } from '../admission/room/room-store.ts';
import type { SharedCache } from '../catalog/shared-cache.ts';
import type { Gate } from '../gate/gate.ts';
import type { Job } from '../jobs/scheduler.ts';
import type { Ledgers } from '../ledger/open.ts';
import type { Desk } from '../purchase/desk.ts';
import type { Breaker } from '../runtime/breaker.ts';
import type { Clock } from '../runtime/clock.ts';
import type { Config } from '../runtime/config.ts';
import type { Log } from '../runtime/log.ts';
import type { Meters } from '../runtime/meters.ts';
import type { Peers } from '../runtime/peers.ts';
import type { Replies } from '../runtime/pressure.ts';
import type { Timeline } from '../runtime/timeline.ts';

export interface Surroundings {
  config: Config;
  ledgers: Ledgers;
  timeline: Timeline;
  clock: Clock;
  log: Log;
  meters: Meters;
}

/** Everything that differs between one process and a cluster. */
export interface Profile {
  desk: Desk;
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
  replies: Replies;
  /** Rejects with Outage while this node cannot sell. */
  checkReady(): Promise<unknown>;
  close(): Promise<void>;
}
