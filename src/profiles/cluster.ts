import { RedisLimits } from '../admission/limits/redis-limits.ts';
import { RedisRooms } from '../admission/room/redis-rooms.ts';
import { Broker } from '../brokers/broker.ts';
import { SharedCache } from '../catalog/shared-cache.ts';
import { Gate } from '../gate/gate.ts';
import { Lanes } from '../gate/lanes.ts';
import { queueJobs } from '../jobs/queue.ts';
import { Reconciler } from '../jobs/reconciler.ts';
import { Recorder } from '../jobs/recorder.ts';
import type { Job } from '../jobs/scheduler.ts';
import { GateDesk } from '../purchase/gate-desk.ts';
import { onOutage } from '../runtime/errors.ts';
import { Peers } from '../runtime/peers.ts';
import { connectToRedis } from '../runtime/redis-checks.ts';
import type { Profile, Surroundings } from './profile.ts';

export async function clusterProfile(
  redisUrl: string,
  { config, ledgers, timeline, clock, log, meters }: Surroundings,
): Promise<Profile> {
  const broker = config.queueUrl && config.role !== 'api' ? await Broker.at(config.queueUrl, 'queue') : undefined;
  const redis = await connectToRedis(redisUrl, log);
  const [peers, gate, lanes] = [new Peers(redis), new Gate(redis, config.maxBacklog, timeline), new Lanes(redis)];
  const parts = { ledger: ledgers.ledger, redis, peers, gate, lanes, clock, log, meters };
  const [recorder, reconciler] = [new Recorder(parts), new Reconciler(parts)];

  const onOneNode = (job: Job): Job => ({
    ...job,
    // With Redis away every worker runs it: holds must still end, and events still go out.
    run: async () => (await peers.leads(job.name).catch(onOutage(true))) && job.run(),
  });

  return {
    desk: new GateDesk(parts),
    limitStore: new RedisLimits(redis),
    roomStore: new RedisRooms(redis),
    peers,
    gate,
    sharedCache: new SharedCache(redis, peers, timeline),
    breakers: [redis.breaker, ...(broker?.breakers ?? [])],
    backlogSeconds: async () => Math.max(0, clock() - ((await lanes.oldestEntryAt()) ?? Infinity)) / 1000,
    jobs: [
      ...queueJobs({ ...parts, recorder, broker }),
      onOneNode({ name: 'gate outbox', everyMs: 250, run: () => reconciler.followOutbox() }),
      onOneNode({ name: 'reconciler', everyMs: 1000, run: () => reconciler.tick() }),
    ],
    onOneNode,
    replies: {
      take() {
        redis.takeReplies();
        ledgers.takeReplies();
      },
      every: 64,
    },
    // Not SQL: a preheated sale goes on queueing without it.
    checkReady: () => redis.call('ping'),
    async close() {
      await broker?.close();
      redis.close();
    },
  };
}
