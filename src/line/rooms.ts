import type { Identity } from '../admission/request.ts';
import { type Refusal, refuse } from '../contract/refusals.ts';
import { formatTime } from '../contract/time.ts';
import type { DrawPage, PlaceView, RoomStatus } from '../contract/views.ts';
import { Batcher } from '../platform/batcher.ts';
import type { Clock } from '../platform/clock.ts';
import { freeUnits, type Sale, type Stock } from '../sales/sale.ts';
import { advance, firstProgress, type RoomProgress, turnEndOf } from './calling.ts';
import { drawHashOf, entrantOf, entrantOfTicket, ticketOf } from './draw.ts';
import type { DrawKeys } from './draw-keys.ts';
import { NO_PLACE, type RoomStore, UNDRAWN, type Visit } from './room-store.ts';

const VISIT_BATCHES = { maxBatchSize: 500, maxWaiting: 20_000 };
export const ENTRANTS_PER_PAGE = 1000;

/** A room needs to know this much about the orders. */
export interface OrderFacts {
  stock(sale: Sale): Promise<Stock>;
  hasWon(sale: Sale, buyerTag: string): Promise<boolean>;
}

interface Standing {
  place: number;
  progress: RoomProgress | undefined;
}

const readProgress = (json: string): RoomProgress | undefined => (json ? JSON.parse(json) : undefined);

/** Runs the waiting rooms. Those who came before the opening are drawn, and the others follow in order of arrival. */
export class Rooms {
  readonly #store: RoomStore;
  readonly #orders: OrderFacts;
  readonly #clock: Clock;
  readonly #visits: Batcher<Sale, Visit, Standing>;
  readonly #drawKeys: DrawKeys;

  constructor(store: RoomStore, orders: OrderFacts, drawKeys: DrawKeys, clock: Clock) {
    this.#store = store;
    this.#orders = orders;
    this.#drawKeys = drawKeys;
    this.#clock = clock;
    this.#visits = new Batcher(VISIT_BATCHES, async (sale, visits) => {
      const snapshot = await store.visit(sale, visits);
      const progress = readProgress(snapshot.progress);
      return snapshot.places.map((place) => ({ place, progress }));
    });
  }

  async join(sale: Sale, identity: Identity): Promise<PlaceView | Refusal> {
    let view = await this.#visit(sale, identity, NO_PLACE);
    if (view?.state === 'missed') view = await this.#visit(sale, identity, view.place ?? undefined);
    return view ?? refuse('overloaded', 'The room is full.');
  }

  async look(sale: Sale, identity: Identity): Promise<PlaceView | Refusal> {
    return (await this.#visit(sale, identity, undefined)) ?? refuse('not_found', 'This buyer has not joined the room.');
  }

  /** Gives the end of the buyer's turn, or refuses if it is not their turn now. */
  async turnOf(sale: Sale, identity: Identity): Promise<number | Refusal> {
    const { place, progress } = await this.#stand(sale, identity, undefined);
    const endsAt = progress && turnEndOf(progress, place);
    return endsAt && endsAt > this.#clock() ? endsAt : refuse('not_your_turn');
  }

  async status(sale: Sale): Promise<RoomStatus> {
    const snapshot = await this.#store.visit(sale, []);
    const progress = readProgress(snapshot.progress);
    const drawKey = await this.#drawKeys.of(sale);
    const serving = progress?.serving ?? 0;
    return {
      serving,
      waiting: snapshot.length - serving,
      callsPerSecond: paceOf(sale, progress, this.#clock()),
      drawHash: drawHashOf(drawKey),
      drawKey: snapshot.isDrawn ? drawKey : null,
    };
  }

  async draw(sale: Sale, from: number): Promise<DrawPage | Refusal> {
    const { isDrawn, drawSize } = await this.#store.visit(sale, []);
    if (!isDrawn) return refuse('not_open', 'The draw is made at the opening.');
    return {
      total: drawSize,
      entrants: (await this.#store.tickets(sale, from, ENTRANTS_PER_PAGE)).map(entrantOfTicket),
    };
  }

  async callNext(sale: Sale): Promise<void> {
    const snapshot = await this.#store.visit(sale, []);
    const before = readProgress(snapshot.progress);
    if (!snapshot.isDrawn || (snapshot.length === (before?.serving ?? 0) && !before?.calls.length)) return;
    const { items, orderCount } = await this.#orders.stock(sale);
    const free = items.reduce((sum, item) => sum + freeUnits(item), 0);
    const now = this.#clock();
    const isPaused = sale.paused || now < sale.opensAt;
    const facts = { now, isPaused, room: sale.room, lineLength: snapshot.length, freeUnits: free, orderCount };
    await this.#store.saveProgress(
      sale,
      snapshot.progress,
      JSON.stringify(advance(before ?? firstProgress(facts), facts)),
    );
  }

  async #stand(sale: Sale, { buyer }: Identity, leaving: number | undefined): Promise<Standing> {
    return this.#visits.add(sale, {
      ticket: ticketOf(await this.#drawKeys.of(sale), entrantOf(sale.id, buyer)),
      leaving,
    });
  }

  async #visit(sale: Sale, identity: Identity, leaving: number | undefined): Promise<PlaceView | undefined> {
    const { place, progress } = await this.#stand(sale, identity, leaving);
    if (place === NO_PLACE) return undefined;
    if (place === UNDRAWN) return { place: null, state: 'waiting', turnEndsAt: null, estimatedWaitSeconds: null };
    const ahead = place - (progress?.serving ?? 0);
    const now = this.#clock();
    if (!progress || ahead > 0) {
      return {
        place,
        state: 'waiting',
        turnEndsAt: null,
        estimatedWaitSeconds: Math.ceil(ahead / paceOf(sale, progress, now)),
      };
    }
    const endsAt = turnEndOf(progress, place) ?? 0;
    const isTurn = endsAt > now || (endsAt > 0 && sale.paused);
    const state = (await this.#orders.hasWon(sale, identity.buyerTag)) ? 'done' : isTurn ? 'called' : 'missed';
    return { place, state, turnEndsAt: isTurn ? formatTime(endsAt) : null, estimatedWaitSeconds: 0 };
  }
}

function paceOf({ room }: Sale, progress: RoomProgress | undefined, now: number): number {
  if (!progress?.serving) return room.admitPerSecond;
  const sinceStart = (progress.serving * 1000) / Math.max(1000, now - progress.startedAt);
  return Number(Math.min(room.admitPerSecond, sinceStart).toPrecision(2));
}
