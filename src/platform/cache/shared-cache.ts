import { setTimeout } from 'node:timers/promises';
import { onOutage } from '../errors.ts';
import { loadScript } from '../redis/lua.ts';
import { channelOf, type Peers } from '../redis/peers.ts';
import type { RedisStore } from '../redis/store.ts';
import type { Timeline } from './timeline.ts';

export interface Editioned {
  edition: number;
}

const READ = loadScript('shared-read.lua', import.meta.url);
const WRITE = loadScript('shared-write.lua', import.meta.url);
const LEASE_MS = 2000;
const WAIT_FOR_LOADER_MS = 20;
/** Edits are written through, so this only bounds the age of a value whose edit could not reach Redis. */
export const FRESH_FOR_MS = 15_000;
/** This is long, so that a preheated sale can be served through an outage of SQL. */
const KEPT_FOR_MS = 7 * 86_400_000;
const ABSENT_FOR_MS = 1000;
export const NO_EDITION = -1;

const jittered = (ms: number) => Math.round(ms * (1 + Math.random() / 2));

/** This is the level of cache in Redis, between the nodes and SQL. One node at a time loads a key. */
export class SharedCache {
  readonly #redis: RedisStore;
  readonly #peers: Peers;
  readonly #timeline: Timeline;

  constructor(redis: RedisStore, peers: Peers, timeline: Timeline) {
    this.#timeline = timeline;
    this.#redis = redis;
    this.#peers = peers;
  }

  /** Gives the value, or null if there is none later than `knownEdition`. While Redis is away it comes from `load`. */
  async read<Value extends Editioned>(key: string, knownEdition: number, load: () => Promise<Value | null>) {
    // The key is fixed now, so that a value loaded on one timeline is never stored under the next.
    const entry = this.#prefix + key;
    const reload = async () => {
      const value = await load();
      await this.#store(entry, value).catch(onOutage(undefined));
      return value;
    };
    for (;;) {
      const reply = await this.#redis
        .run<[string, string | null, string | null]>(READ, [entry], [knownEdition, LEASE_MS])
        .catch(onOutage(undefined));
      if (!reply) return load();
      const [verdict, edition, json] = reply;
      if (edition !== null) {
        // If this fails the stale value stays, and the lease lapses for the next reader to try.
        if (verdict === 'load') reload().catch(() => {});
        return json ? (JSON.parse(json) as Value) : null;
      }
      if (verdict === 'load') return reload();
      await setTimeout(WAIT_FOR_LOADER_MS);
    }
  }

  write(key: string, value: Editioned): Promise<void> {
    return this.#store(this.#prefix + key, value);
  }

  onChange(listener: (key: string) => void): void {
    this.#peers.on('changed', (entry) => listener(entry.slice(this.#prefix.length)));
  }

  get #prefix(): string {
    return `flashgate:cache:${this.#timeline.id}:`;
  }

  async #store(entry: string, value: Editioned | null): Promise<void> {
    const lifetimes = value ? [jittered(FRESH_FOR_MS), jittered(KEPT_FOR_MS)] : [ABSENT_FOR_MS, ABSENT_FOR_MS];
    const args = [value?.edition ?? NO_EDITION, JSON.stringify(value), ...lifetimes, channelOf('changed')];
    await this.#redis.run(WRITE, [entry], args);
  }
}
