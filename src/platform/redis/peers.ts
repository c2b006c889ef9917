import { randomUUID } from 'node:crypto';
import { loadScript } from './lua.ts';
import type { RedisStore } from './store.ts';

const TOPICS = ['decided', 'changed', 'suspects', 'timeline', 'providers'] as const;
export type Topic = (typeof TOPICS)[number];

const LEASE = loadScript('lease.lua', import.meta.url);
const POST = loadScript('post.lua', import.meta.url);
const LEASE_MS = 3000;
const BOARD = 'flashgate:nodes';
const POSITION = 'flashgate:position';
const POST_LASTS_MS = 5000;

export const channelOf = (topic: Topic) => `flashgate:${topic}`;

/** Talks to the other nodes of a cluster. Messages between them are hints, which may be lost. */
export class Peers {
  readonly id = randomUUID();
  readonly #redis: RedisStore;
  readonly #leases = new Map<string, { isMine: boolean; askAgainAt: number }>();
  readonly #listeners = new Map<string, ((message: string) => void)[]>(TOPICS.map((topic) => [channelOf(topic), []]));

  constructor(redis: RedisStore) {
    this.#redis = redis;
    redis.listen([...this.#listeners.keys()], (channel, message) => {
      for (const listener of this.#listeners.get(channel) ?? []) listener(message);
    });
  }

  on(topic: Topic, listener: (message: string) => void): void {
    this.#listeners.get(channelOf(topic))?.push(listener);
  }

  tell(topic: Topic, message: string): void {
    this.#redis.call('publish', channelOf(topic), message).catch(() => {});
  }

  /** Replaces what this node says about itself. */
  async post(text: string): Promise<void> {
    await this.#redis.run(POST, [BOARD], [this.id, text, POST_LASTS_MS]);
  }

  async postsOfOthers(): Promise<string[]> {
    const posts = Object.entries(await this.#redis.call<Record<string, string>>('hgetall', BOARD));
    return posts.filter(([node]) => node !== this.id).map(([, text]) => text.replace(/^\d+ /, ''));
  }

  /** How far the database had come when Redis last heard of it. It outlasts the nodes, as what Redis derived does. */
  readPosition(): Promise<string | null> {
    return this.#redis.call('get', POSITION);
  }

  async writePosition(position: string): Promise<void> {
    await this.#redis.call('set', POSITION, position);
  }

  /**
   * Says whether this node should run a job now. That only saves work, because every job stays correct if two nodes run
   * it.
   */
  async leads(job: string): Promise<boolean> {
    const known = this.#leases.get(job);
    const now = performance.now();
    if (known && now < known.askAgainAt) return known.isMine;
    const isMine = (await this.#redis.run(LEASE, [`flashgate:lease:${job}`], [this.id, LEASE_MS])) === 'yours';
    this.#leases.set(job, { isMine, askAgainAt: now + LEASE_MS / 2 });
    return isMine;
  }
}
