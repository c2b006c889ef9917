import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { setTimeout } from 'node:timers/promises';
import { Batcher } from '../platform/batcher.ts';
import type { Timeline } from '../platform/cache/timeline.ts';
import type { Clock } from '../platform/clock.ts';
import type { Config } from '../platform/config.ts';
import { onOutage, SetupError } from '../platform/errors.ts';
import type { Peers } from '../platform/redis/peers.ts';
import type { Keyrings } from '../platform/secrets.ts';
import { deriveKey, type Secrets } from '../platform/secrets.ts';
import type { Conflict, Deployment, Heartbeat, NodeQueries, NodeSetup, Position } from './queries.ts';

/** A node that must be alone beats faster, so that its successor need not wait long after a crash. */
const BEAT_EVERY_MS = { alone: 400, inCluster: 2000 };
const DEAD_AFTER_MS = { alone: 2000, inCluster: 6000 };
const WATCH_EVERY_MS = 200;
const BEATS = { maxBatchSize: 1000, maxWaiting: 1000 };

export interface MembershipParts {
  config: Config;
  secrets: Secrets;
  keyrings: Keyrings;
  queries: NodeQueries;
  peers: Peers | undefined;
  timeline: Timeline;
  sendsMail: boolean;
  clock: Clock;
}

/**
 * Keeps this node in the deployment's record in SQL, refuses to run beside a node that disagrees, and follows the
 * timeline.
 */
export class Membership {
  readonly #parts: MembershipParts;
  readonly #nodeId = randomUUID();
  readonly #setup: NodeSetup;
  readonly #beats = new Batcher<null, null, void>(BEATS, () => this.#beatUntilAccepted().then(() => []));
  #deployment: Deployment | undefined;
  /** Undefined on SQLite, where the lock on the data folder does the heartbeat's work. */
  readonly beatEveryMs: number | undefined;

  constructor(parts: MembershipParts) {
    const { config, peers } = parts;
    this.#parts = parts;
    this.#setup = setupOf(parts);
    this.beatEveryMs = config.databaseUrl ? BEAT_EVERY_MS[peers ? 'inCluster' : 'alone'] : undefined;
    peers?.on('timeline', () => this.#deployment && this.beat().catch(() => {}));
  }

  /** Rejects with SetupError if a running node disagrees with this one. */
  async beat(): Promise<void> {
    if (this.beatEveryMs || !this.#deployment) await this.#beats.add(null, null);
  }

  async leave(): Promise<void> {
    await this.#parts.queries.leave(this.#nodeId).catch(onOutage(undefined));
  }

  /** In a cluster only the workers need the mail server, and the other nodes learn of it here. */
  readonly hasMail = (): boolean =>
    this.#parts.sendsMail || Boolean(this.#parts.peers && this.#deployment?.receivers.includes('mail'));

  /** Whether this node should leave the alerts to another, because only that one can post them. */
  leavesAlertsToOthers(): boolean {
    const cutOff = this.#parts.clock() - DEAD_AFTER_MS.inCluster;
    const nodes = Object.values(this.#deployment?.nodes ?? {});
    return !this.#setup.postsAlerts && nodes.some(({ postsAlerts, seenAt }) => postsAlerts && seenAt > cutOff);
  }

  /** A node that crashed stays in the record, so a conflict counts only if the other node is seen to beat. */
  async #beatUntilAccepted(): Promise<void> {
    const watched = new Map<string, { beat: number; since: number; isAlive: boolean }>();
    const isDead = ({ nodeId, isAlone }: Conflict) =>
      performance.now() - (watched.get(nodeId)?.since ?? Infinity) > DEAD_AFTER_MS[isAlone ? 'alone' : 'inCluster'];
    let conflicts = await this.#beatOnce(this.beatEveryMs ? [] : 'all');
    while (conflicts.length > 0) {
      for (const { nodeId, beat, cause } of conflicts) {
        const first = watched.get(nodeId) ?? { beat, since: performance.now(), isAlive: false };
        // One look later than necessary, because a heartbeat reaches Redis a moment after SQL.
        if (first.isAlive) throw new SetupError(cause);
        watched.set(nodeId, { ...first, isAlive: beat !== first.beat });
      }
      const dead = conflicts.filter((conflict) => !watched.get(conflict.nodeId)?.isAlive && isDead(conflict));
      if (dead.length === 0) await setTimeout(WATCH_EVERY_MS);
      conflicts = await this.#beatOnce(dead.map(({ nodeId }) => nodeId));
    }
  }

  async #beatOnce(deadNodes: Heartbeat['deadNodes']): Promise<Conflict[]> {
    const { queries, peers, timeline, clock } = this.#parts;
    const inRedis = await peers?.readPosition().catch(onOutage(undefined));
    const known = { node: this.#deployment && positionOf(this.#deployment), redis: inRedis && JSON.parse(inRedis) };
    const { deployment, conflicts } = await queries.beat({
      nodeId: this.#nodeId,
      setup: this.#setup,
      known,
      deadNodes,
      now: clock(),
    });
    if (conflicts.length > 0) return conflicts;

    this.#deployment = deployment;
    timeline.follow(deployment.timeline);
    await peers?.writePosition(JSON.stringify(positionOf(deployment))).catch(onOutage(undefined));
    if (known.redis && known.redis.timeline !== deployment.timeline) peers?.tell('timeline', '');
    return [];
  }
}

const positionOf = ({ timeline, beat, progress }: Position): Position => ({ timeline, beat, progress });

const fingerprintOf = (setting: string) => deriveKey(setting, 'fingerprint').slice(0, 16);

function setupOf({ config, secrets, keyrings, sendsMail }: MembershipParts): NodeSetup {
  const { role, jwks, webhook, alertWebhook, eventsUrl, redisUrl } = config;
  const settings: Record<string, string[] | undefined> = {
    FLASHGATE_ADMIN_KEY: [secrets.adminKey],
    FLASHGATE_SHOP_KEY: [secrets.shopKey],
    FLASHGATE_BUYER_SECRET: keyrings.buyerSecret,
    FLASHGATE_SECRET: keyrings.secret,
    FLASHGATE_WEBHOOK_SECRET: (webhook ?? alertWebhook)?.secrets.map((secret) => secret.replace(/=+$/, '')),
    // A worker checks no tokens. Between API nodes, having no issuer differs from having one.
    FLASHGATE_JWT_ISSUER: role === 'worker' ? undefined : [jwks?.issuer ?? 'none'],
  };
  const shared = Object.entries(settings).flatMap(([name, values]) =>
    values ? [[name, values.map(fingerprintOf).join(' ')]] : [],
  );
  return {
    name: `${hostname()}:${process.pid}`,
    shared: Object.fromEntries(shared),
    // Keyed with a secret, because the URL may hold a password that could be guessed from a plain hash.
    redis: redisUrl && fingerprintOf(secrets.adminKey + redisUrl),
    receivers: [
      ...(webhook ? ['webhook' as const] : []),
      ...(eventsUrl ? ['broker' as const] : []),
      ...(sendsMail ? ['mail' as const] : []),
    ],
    postsAlerts: alertWebhook !== undefined,
  };
}
