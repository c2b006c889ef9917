import { LRUCache } from 'lru-cache';
import type { Timeline } from '../platform/cache/timeline.ts';
import type { Clock } from '../platform/clock.ts';
import { TagSet } from '../platform/tag-set.ts';
import type { Sale } from '../sales/sale.ts';
import { DRAW_HASH_LENGTH, entrantOfTicket } from './draw.ts';
import type { LineQueries } from './queries.ts';
import { MAX_PLACES, NO_PLACE, type RoomSnapshot, type RoomStore, UNDRAWN, type Visit } from './room-store.ts';

const MAX_ROOMS = 64;

class Room {
  readonly draw = new TagSet(DRAW_HASH_LENGTH * 2);
  readonly #latePlaces = new Map<string, number>();
  length = 0;
  isDrawn = false;
  progress = '';
  seq = 0;

  placeOf(ticket: string): number {
    if (!this.isDrawn) return this.draw.has(ticket) ? UNDRAWN : NO_PLACE;
    return this.#latePlaces.get(entrantOfTicket(ticket)) ?? (this.draw.rank(ticket) ?? -1) + 1;
  }

  /** A join is stored as its ticket if it is for the draw, else as its entrant. */
  apply(join: string): void {
    this.length++;
    if (join.length > DRAW_HASH_LENGTH) this.draw.add(join);
    else this.#latePlaces.set(join, this.length);
    this.isDrawn ||= this.#latePlaces.size > 0;
  }
}

/** Keeps the embedded profile's rooms in memory, and rebuilds them from the joins in SQL after a restart. */
export class MemoryRooms implements RoomStore {
  readonly #queries: LineQueries;
  readonly #clock: Clock;
  readonly #rooms = new LRUCache<string, Room>({
    max: MAX_ROOMS,
    ignoreFetchAbort: true,
    fetchMethod: (saleId) => this.#load(saleId),
  });

  constructor(queries: LineQueries, clock: Clock, timeline: Timeline) {
    timeline.onChange(() => this.#rooms.clear());
    this.#queries = queries;
    this.#clock = clock;
  }

  async visit(sale: Sale, visits: Visit[]): Promise<RoomSnapshot> {
    const room = await this.#rooms.forceFetch(sale.id);
    room.isDrawn ||= this.#clock() >= sale.opensAt;
    const joins: string[] = [];
    const places = visits.map(({ ticket, leaving }) => {
      const place = room.placeOf(ticket);
      if (place !== leaving || room.length >= MAX_PLACES) return place;
      const join = room.isDrawn ? entrantOfTicket(ticket) : ticket;
      joins.push(join);
      room.apply(join);
      return room.placeOf(ticket);
    });
    const snapshot = {
      isDrawn: room.isDrawn,
      drawSize: room.draw.size,
      length: room.length,
      progress: room.progress,
      places,
    };
    if (joins.length > 0)
      await this.#orReload(sale, this.#queries.appendRoomJoins(sale.id, ++room.seq, joins.join(' ')));
    return snapshot;
  }

  async saveProgress(sale: Sale, before: string, after: string): Promise<void> {
    const room = await this.#rooms.forceFetch(sale.id);
    if (room.progress !== before) return;
    await this.#queries.saveRoomProgress(sale.id, after);
    room.progress = after;
  }

  async tickets(sale: Sale, from: number, count: number): Promise<string[]> {
    return (await this.#rooms.forceFetch(sale.id)).draw.range(from, count);
  }

  /** If a join cannot be stored, the room is dropped from memory, which must not keep a place that SQL lacks. */
  async #orReload(sale: Sale, writing: Promise<void>): Promise<void> {
    await writing.catch((error) => {
      this.#rooms.delete(sale.id);
      throw error;
    });
  }

  async #load(saleId: string): Promise<Room> {
    const room = new Room();
    for (;;) {
      const page = await this.#queries.pageRoomJoins(saleId, room.seq);
      if (page.length === 0) break;
      for (const { seq, joins } of page) {
        room.seq = seq;
        for (const join of joins.split(' ')) room.apply(join);
      }
    }
    room.progress = await this.#queries.readRoomProgress(saleId);
    room.isDrawn ||= room.progress !== '';
    return room;
  }
}
