import { saleKey } from '../orders/gate/keys.ts';
import { leavesAt } from '../orders/gate/repair.ts';
import { loadScript } from '../platform/redis/lua.ts';
import type { RedisStore } from '../platform/redis/store.ts';
import type { Sale } from '../sales/sale.ts';
import { MAX_PLACES, type RoomSnapshot, type RoomStore, type Visit } from './room-store.ts';

const VISIT = loadScript('visit.lua', import.meta.url);
const SAVE_PROGRESS = loadScript('save-progress.lua', import.meta.url);

/** Keeps a cluster's rooms in Redis. While Redis is away nobody joins and nobody is called. */
export class RedisRooms implements RoomStore {
  readonly #redis: RedisStore;

  constructor(redis: RedisStore) {
    this.#redis = redis;
  }

  async visit(sale: Sale, visits: Visit[]): Promise<RoomSnapshot> {
    const keys = ['room', 'draw', 'late'].map((part) => saleKey(sale.id, part));
    const args = [
      sale.opensAt,
      leavesAt(sale),
      MAX_PLACES,
      ...visits.flatMap(({ ticket, leaving }) => [ticket, leaving ?? '']),
    ];
    const [drawn, drawSize, length, progress, places] = await this.#redis.run<
      [number, number, number, string, number[]]
    >(VISIT, keys, args);
    return { isDrawn: drawn === 1, drawSize, length, progress, places };
  }

  async saveProgress(sale: Sale, before: string, after: string): Promise<void> {
    await this.#redis.run(SAVE_PROGRESS, [saleKey(sale.id, 'room')], [before, after]);
  }

  tickets(sale: Sale, from: number, count: number): Promise<string[]> {
    return this.#redis.call('zrange', saleKey(sale.id, 'draw'), from, from + count - 1);
  }
}
