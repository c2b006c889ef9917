// Before format 6 a room was a list of hashes, in SQL for one process and in Redis for a cluster. This copies each
// such room into the ledger. It can be interrupted, and several nodes may run it at once.

import { DRAW_HASH_LENGTH } from '../contract/line.ts';
import { takesUnits } from '../contract/order-states.ts';
import type { Foundation } from '../feature/feature.ts';
import { saleKey } from '../orders/gate/keys.ts';
import type { RedisStore } from '../platform/redis/store.ts';
import { deriveKey } from '../platform/secrets.ts';
import type { Sale } from '../sales/sale.ts';
import { entrantOf } from './draw.ts';
import { AT_A_NEW_PLACE, type Entry, formatChoice, ONE_OF_THE_ONLY_ITEM } from './entry.ts';
import { newHead } from './head.ts';
import type { LineQueries } from './queries.ts';

const PAGE = 2000;

interface OldRoom {
  /** A ticket is a keyed hash followed by its entrant. */
  tickets: string[];
  latePlaces: Map<string, number>;
  length: number;
  isDrawn: boolean;
  progress: string;
}

export async function copyOldRooms(
  { redis, secrets: { secret }, clock, chance }: Foundation,
  queries: LineQueries,
): Promise<void> {
  const now = clock.now();
  for (const saleId of await queries.listOldRooms()) {
    const sale = (await queries.readSale(saleId)) as Sale;
    const stored = await queries.readOldRoom(saleId);
    const room = redis && stored.batches.length === 0 ? await readFromRedis(redis, saleId) : replay(stored);
    const { serving = 0, lapsedUpTo = 0 } = JSON.parse(room.progress || '{}');
    const choice = sale.items.length === 1 ? formatChoice(ONE_OF_THE_ONLY_ITEM) : '';
    const entries = entriesOf(room, choice, lapsedUpTo, await winnersOf(queries, saleId));
    const isDrawn = room.isDrawn || now >= sale.opensAt;
    const head = {
      ...newHead(chance),
      drawKey: stored.drawKey ?? deriveKey(secret, `draw ${sale.id} ${sale.createdAt}`),
      salt: '',
      draw: isDrawn ? { size: room.tickets.length, madeFor: Math.min(now, sale.opensAt) } : null,
      entries: entries.length,
      lastPlace: isDrawn ? room.length : 0,
      waiting: entries.filter(({ state }) => state === 'waiting').length,
      serving,
    };
    for (let from = 0; from === 0 || from < entries.length; from += PAGE) {
      await queries.copyOldEntries(saleId, head, from, entries.slice(from, from + PAGE));
    }
  }
}

/** A join was stored as its ticket if it was for the draw, and otherwise as its entrant. */
function replay({ batches, progress }: { batches: string[]; progress: string }): OldRoom {
  const joins = batches.flatMap((batch) => batch.split(' '));
  const latePlaces = new Map<string, number>();
  for (const [index, join] of joins.entries()) if (join.length === DRAW_HASH_LENGTH) latePlaces.set(join, index + 1);
  const tickets = joins.filter((join) => join.length > DRAW_HASH_LENGTH).sort();
  return { tickets, latePlaces, length: joins.length, isDrawn: latePlaces.size > 0 || progress !== '', progress };
}

async function readFromRedis(redis: RedisStore, saleId: string): Promise<OldRoom> {
  const { drawn, length, progress = '' } = await redis.call<Record<string, string>>('hgetall', saleKey(saleId, 'room'));
  const tickets: string[] = [];
  for (let isWhole = false; !isWhole; ) {
    const page = await redis.call<string[]>(
      'zrange',
      saleKey(saleId, 'draw'),
      tickets.length,
      tickets.length + PAGE - 1,
    );
    tickets.push(...page);
    isWhole = page.length < PAGE;
  }
  const latePlaces = new Map<string, number>();
  let cursor = '0';
  do {
    const [next, flat] = await redis.call<[string, string[]]>('hscan', saleKey(saleId, 'late'), cursor, 'COUNT', PAGE);
    for (let index = 0; index < flat.length; index += 2) latePlaces.set(flat[index] as string, Number(flat[index + 1]));
    cursor = next;
  } while (cursor !== '0');
  return { tickets, latePlaces, length: Number(length ?? 0), isDrawn: drawn === '1', progress };
}

async function winnersOf(queries: LineQueries, saleId: string): Promise<Set<string>> {
  const winners = new Set<string>();
  for (let after: number | undefined = 0; after !== undefined; ) {
    const orders = await queries.pageLatestOrders(saleId, after, PAGE);
    for (const { buyer } of orders.filter(takesUnits)) winners.add(entrantOf(saleId, buyer, ''));
    after = orders.at(-1)?.seq;
  }
  return winners;
}

/** A turn that was in progress is offered again. */
function entriesOf(
  { tickets, latePlaces }: OldRoom,
  choice: string,
  lapsedUpTo: number,
  winners: Set<string>,
): Entry[] {
  const late = [...latePlaces].sort(([, a], [, b]) => a - b).map(([entrant]) => entrant);
  const entrants = new Set([...tickets.map((ticket) => ticket.slice(DRAW_HASH_LENGTH)), ...late]);
  return [...entrants].map((entrant, index) => {
    const entry = index + 1;
    const latePlace = latePlaces.get(entrant) ?? null;
    const state = winners.has(entrant) ? 'done' : (latePlace ?? entry) <= lapsedUpTo ? 'missed' : 'waiting';
    return {
      ...AT_A_NEW_PLACE,
      entry,
      entrant,
      buyer: null,
      latePlace,
      choice,
      state,
      country: null,
      contact: null,
      network: null,
      joinedAt: null,
      revision: entry,
    };
  });
}
