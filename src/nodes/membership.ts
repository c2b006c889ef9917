import { hostname } from 'node:os';
import type { Foundation } from '../feature/feature.ts';
import { Batcher } from '../platform/batcher.ts';
import { newId } from '../platform/chance.ts';
import { onOutage, SetupError } from '../platform/errors.ts';
import { deriveKey } from '../platform/secrets.ts';
import type { Conflict, Deployment, Heartbeat, NodeSetup, Position, Service } from './deployment.ts';
import type { NodeQueries } from './queries.ts';

/** A node that must be alone beats faster, so that its successor need not wait long after a crash. */
const BEAT_EVERY_MS = { alone: 400, inCluster: 2000 };
const DEAD_AFTER_MS = { alone: 2000, inCluster: 6000 };
const WATCH_EVERY_MS = 200;
const BEATS = { maxBatchSize: 1000, maxWaiting: 1000 };

export interface MembershipParts extends Foundation {
  queries: NodeQueries;
  sendsMail: boolean;
  sendsTexts: boolean;
}

/**
 * Keeps this node in the deployment's record in SQL, refuses to run beside a node that disagrees, and follows the
 * timeline.
 */
export class Membership {
  readonly #parts: MembershipParts;
  readonly #nodeId: string;
  #sawAWorkerAt: number;
  readonly #setup: Omit<NodeSetup, 'service'>;
  readonly #beats = new Batcher<null, null, void>(BEATS, () => this.#beatUntilAccepted().then(() => []));
  #deployment: Deployment | undefined;
  #beatAt = 0;
  /** Undefined on SQLite, where the lock on the data folder does the heartbeat's work. */
  readonly beatEveryMs: number | undefined;

  constructor(parts: MembershipParts) {
    const { config, peers } = parts;
    this.#parts = parts;
    this.#nodeId = newId(parts.chance);
    this.#sawAWorkerAt = parts.clock.elapsed();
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

  get restoredAt(): number | undefined {
    return this.#deployment?.restoredAt;
  }

  /** In a cluster only the workers need the mail server, and the other nodes learn of it here. */
  readonly hasMail = (): boolean =>
    this.#parts.sendsMail || Boolean(this.#parts.peers && this.#deployment?.receivers.includes('mail'));

  /** Every node has the settings for these. */
  get hasTexts(): boolean {
    return this.#parts.sendsTexts;
  }

  /** Whether this node should leave the alerts to another, because only that one can post them. */
  leavesAlertsToOthers(): boolean {
    return !this.#setup.postsAlerts && this.#runningNodes().some(({ postsAlerts }) => postsAlerts);
  }

  /** Without a worker no hold ends, no turn begins and no queued purchase is recorded. */
  lacksWorkers(): boolean {
    return this.#setup.isApiOnly && this.#beatAt - this.#sawAWorkerAt > DEAD_AFTER_MS.inCluster;
  }

  /** Says how buyers' requests fare in the whole deployment. */
  service(): Service {
    const others = this.#parts.peers ? this.#runningNodes().map(({ service }) => service) : [];
    const services = [this.#ownService(), ...others];
    return services.includes('shedding') ? 'shedding' : services.includes('serving') ? 'serving' : 'none';
  }

  #ownService(): Service {
    const { config, shedder } = this.#parts;
    return config.role === 'worker' ? 'none' : shedder.isUnderPressure() ? 'shedding' : 'serving';
  }

  #runningNodes(): NodeSetup[] {
    const cutOff = this.#parts.clock.now() - DEAD_AFTER_MS.inCluster;
    return Object.values(this.#deployment?.nodes ?? {}).filter(({ seenAt }) => seenAt > cutOff);
  }

  /** A node that crashed stays in the record, so a conflict counts only if the other node is seen to beat. */
  async #beatUntilAccepted(): Promise<void> {
    const { clock } = this.#parts;
    const watched = new Map<string, { beat: number; since: number; isAlive: boolean }>();
    const isDead = ({ nodeId, isAlone }: Conflict) =>
      clock.elapsed() - (watched.get(nodeId)?.since ?? Infinity) > DEAD_AFTER_MS[isAlone ? 'alone' : 'inCluster'];
    let conflicts = await this.#beatOnce(this.beatEveryMs ? [] : 'all');
    while (conflicts.length > 0) {
      for (const { nodeId, beat, cause } of conflicts) {
        const first = watched.get(nodeId) ?? { beat, since: clock.elapsed(), isAlive: false };
        // One look later than necessary, because a heartbeat reaches Redis a moment after SQL.
        if (first.isAlive) throw new SetupError(cause);
        watched.set(nodeId, { ...first, isAlive: beat !== first.beat });
      }
      const dead = conflicts.filter((conflict) => !watched.get(conflict.nodeId)?.isAlive && isDead(conflict));
      if (dead.length === 0) await clock.sleep(WATCH_EVERY_MS);
      conflicts = await this.#beatOnce(dead.map(({ nodeId }) => nodeId));
    }
  }

  async #beatOnce(deadNodes: Heartbeat['deadNodes']): Promise<Conflict[]> {
    const { queries, peers, timeline, clock } = this.#parts;
    const inRedis = await peers?.readPosition().catch(onOutage(undefined));
    const known = { node: this.#deployment && positionOf(this.#deployment), redis: inRedis && JSON.parse(inRedis) };
    const { deployment, conflicts } = await queries.beat({
      nodeId: this.#nodeId,
      setup: { ...this.#setup, service: this.#ownService() },
      known,
      deadNodes,
      now: clock.now(),
    });
    if (conflicts.length > 0) return conflicts;

    // After an outage of SQL the workers need time to be heard again.
    const wasCutOff = clock.elapsed() - this.#beatAt > DEAD_AFTER_MS.inCluster;
    this.#deployment = deployment;
    this.#beatAt = clock.elapsed();
    if (wasCutOff || this.#runningNodes().some(({ isApiOnly }) => !isApiOnly)) this.#sawAWorkerAt = this.#beatAt;
    timeline.follow(deployment.timeline);
    await peers?.writePosition(JSON.stringify(positionOf(deployment))).catch(onOutage(undefined));
    if (known.redis && known.redis.timeline !== deployment.timeline) peers?.tell('timeline', '');
    return [];
  }
}

const positionOf = ({ timeline, beat, progress }: Position): Position => ({ timeline, beat, progress });

const fingerprintOf = (setting: string) => deriveKey(setting, 'fingerprint').slice(0, 16);

function setupOf({ config, secrets, keyrings, sendsMail, sendsTexts }: MembershipParts): Omit<NodeSetup, 'service'> {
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
      ...(sendsTexts ? ['text' as const] : []),
    ],
    postsAlerts: alertWebhook !== undefined,
    isApiOnly: role === 'api',
  };
}
