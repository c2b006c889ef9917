import { messageOf } from '../../platform/errors.ts';
import type { RedisConnection, RedisStore } from '../../platform/redis/store.ts';
import { LANES, laneOf, streamKey } from '../gate/keys.ts';

/** One entry of the stream is a batch of accepted purchases. `orders` holds a line for each. */
export interface StreamBatch {
  id: string;
  sale: string;
  orders: string;
}

type StreamEntry = [id: string, fields: string[]];

const GROUP = 'recorders';
/** Entries are reclaimed by their age alone, so workers need no names and leave none behind. */
const CONSUMER = 'any';
export const MAX_ENTRIES_PER_READ = 32;
const BLOCK_MS = 1000;
const OVERDUE_AFTER_MS = 3000;

const toEntry = ([id, [, sale = '', , orders = '']]: StreamEntry): StreamBatch => ({ id, sale, orders });

/** This is the order queue in Redis. An entry stays in its stream until `finish` is called. */
export class OrderStream {
  readonly #redis: RedisStore;
  readonly #readers: RedisConnection[] = [];

  constructor(redis: RedisStore) {
    this.#redis = redis;
  }

  /** Takes entries that no worker has been given yet, and waits a moment if there are none. */
  takeNew(lane: number): Promise<StreamBatch[]> {
    return this.#inGroup(lane, async (stream) => {
      this.#readers[lane] ??= this.#redis.anotherConnection();
      const reader = this.#readers[lane];
      await reader.connected();
      const options = ['COUNT', MAX_ENTRIES_PER_READ, 'BLOCK', BLOCK_MS, 'STREAMS', stream, '>'];
      const reply = await reader.call<[string, StreamEntry[]][] | null>(
        'xreadgroup',
        'GROUP',
        GROUP,
        CONSUMER,
        ...options,
      );
      return reply?.[0]?.[1] ?? [];
    });
  }

  /** Takes entries that were given out and not finished, because their worker died or SQL was away. */
  takeOverdue(lane: number): Promise<StreamBatch[]> {
    return this.#inGroup(lane, async (stream) => {
      const options = [OVERDUE_AFTER_MS, '0-0', 'COUNT', MAX_ENTRIES_PER_READ];
      return (await this.#redis.call<[string, StreamEntry[]]>('xautoclaim', stream, GROUP, CONSUMER, ...options))[1];
    });
  }

  async finish(saleId: string, ids: string[]): Promise<void> {
    const stream = streamKey(laneOf(saleId));
    // The deletion comes first. XAUTOCLAIM forgets a deleted entry, but nothing would ever delete an acknowledged one.
    await Promise.all([this.#redis.call('xdel', stream, ...ids), this.#redis.call('xack', stream, GROUP, ...ids)]);
  }

  /** Says when the oldest unfinished entry was queued, by Redis's clock. */
  async oldestEntryAt(): Promise<number | undefined> {
    const heads = await Promise.all(
      LANES.map((lane) => this.#redis.call<StreamEntry[]>('xrange', streamKey(lane), '-', '+', 'COUNT', 1)),
    );
    const times = heads.flat().map(([id]) => Number.parseInt(id, 10));
    return times.length > 0 ? Math.min(...times) : undefined;
  }

  async #inGroup(lane: number, read: (stream: string) => Promise<StreamEntry[]>): Promise<StreamBatch[]> {
    const stream = streamKey(lane);
    try {
      return (await read(stream)).map(toEntry);
    } catch (error) {
      if (!messageOf(error).startsWith('NOGROUP')) throw error;
      await this.#redis.call('xgroup', 'CREATE', stream, GROUP, '0', 'MKSTREAM').catch((refusal) => {
        if (!messageOf(refusal).startsWith('BUSYGROUP')) throw refusal;
      });
      return (await read(stream)).map(toEntry);
    }
  }
}
