import { ticketKeyOf } from '../contract/drand.ts';
import { ANSWER_WITHIN_MS, prospectsAt, reaches } from '../contract/line.ts';
import type { Exclusions, PlaceView, RoomStatus, StatusView } from '../contract/views.ts';
import { FlashgateError } from './http.ts';
import { approximatePlaceOf } from './tickets.ts';

/** A turn is in the status for longer than this, so a waiter with no such gap between two polls has missed none. */
const LONGEST_GAP_MS = ANSWER_WITHIN_MS * (2 / 3);
/** This sorts after every ticket. */
const LAST_TICKET = '~';
/** The first poll after a join may get a copy from before it. */
const QUICK_POLLS_AFTER_A_CHANGE = 2;

/** A waiter reaches the world through these, so that a page, a program and a rehearsal follow one rule. */
export interface WaiterParts {
  /** Reads the place once. It rejects with a FlashgateError. */
  readPlace(): Promise<PlaceView>;
  readExclusions(initial: string): Promise<Exclusions>;
  workOutTicket(ticketKey: string, entrant: string): Promise<string>;
  onChange?(): void;
}

export type Place = PlaceView & { isApproximate?: boolean };

type InLine = PlaceView & { state: 'waiting' | 'called' | 'blocked' };

export const isInLine = (view: PlaceView | null | undefined): view is InLine =>
  view?.state === 'waiting' || view?.state === 'called' || view?.state === 'blocked';

export const isSoldOutFor = ({ lines }: PlaceView, { items }: StatusView) =>
  items.some(({ sku, state }) => state === 'sold_out' && lines.some((line) => line.sku === sku));

/** Before the draw there is no turn to hide, so a newcomer in a crowd need not look whether they have a place. */
export const maySkipFirstLook = (status: StatusView | undefined) => Boolean(status?.isCrowded && !status.room?.drawKey);

/** In a line an order comes from a place, so a crowd's newcomers need not ask for their orders. */
export const mayHaveOrders = (status: StatusView | undefined, isReturning: boolean) =>
  !status?.isCrowded || !status.room || isReturning;

/** Follows one buyer's place in a line. It calls the server only when the public status names that place. */
export class Waiter {
  /** The server last said this. It is null if the buyer has no entry, and undefined until that is known. */
  view: PlaceView | null | undefined;
  /** The last look was refused with this, or got no answer. */
  error: FlashgateError | undefined;
  ticket: string | undefined;
  readonly #parts: WaiterParts;
  #status: StatusView | undefined;
  /** The view is no older than this status. */
  #answered: StatusView | undefined;
  #exclusionsHash: string | undefined;
  #ticketKey: string | undefined;
  #isUnsure = false;
  #quickPolls = 0;
  #answers = 0;

  constructor(parts: WaiterParts) {
    this.#parts = parts;
  }

  /** Gives the place as the latest status shows it. */
  get place(): Place | null | undefined {
    const { view, ticket } = this;
    const room = this.#status?.room;
    if (!view || !room?.drawKey) return view;
    const place = view.place ?? (ticket ? approximatePlaceOf(ticket, room.drawn) : null);
    const lines = view.lines.flatMap(({ sku, quantity }) => {
      const ofItem = room.prospects?.find((each) => each.sku === sku);
      return ofItem ? { ...ofItem, quantity } : [];
    });
    const isKnown = place && view.state === 'waiting' && lines.length === view.lines.length;
    return {
      ...view,
      place,
      isApproximate: place !== view.place,
      prospects: isKnown ? prospectsAt(place, lines) : view.prospects,
    };
  }

  get pollsQuickly(): boolean {
    const { view } = this;
    // A sale that is closed stores no answer, so there a place can be asked and yet not be near.
    const isAsked =
      isInLine(view) && (view.isNear || view.state === 'called' || this.#askIn(this.#status, view) !== undefined);
    return isAsked || this.#isUnsure || this.#quickPolls > 0;
  }

  pauseSeconds({ room, pollAfterSeconds }: StatusView): number {
    return (!this.pollsQuickly && room?.slowPollSeconds) || pollAfterSeconds;
  }

  /** Takes the answer to a join, a change of choice or a leave. */
  async change(send: () => Promise<PlaceView>): Promise<PlaceView> {
    const view = await this.#request(send).catch((error) => {
      // A request that got no answer may have been carried out.
      this.#isUnsure = true;
      throw error;
    });
    if (view.place !== null) this.#quickPolls = QUICK_POLLS_AFTER_A_CHANGE;
    this.#parts.onChange?.();
    return view;
  }

  /** Reads the place, which also answers the roll call and takes a turn up. If that fails, the next poll tries again. */
  async look(): Promise<void> {
    let refusal: FlashgateError | undefined;
    const read = () =>
      this.#parts.readPlace().catch((error: FlashgateError) => {
        refusal = error.place && error;
        return error.place ?? (error.code === 'not_found' ? null : Promise.reject(error));
      });
    try {
      await this.#request(read);
      this.error = refusal;
    } catch (error) {
      if (!(error instanceof FlashgateError)) throw error;
      this.error = error;
      this.#isUnsure = true;
    }
    this.#parts.onChange?.();
  }

  /** Call this with each status that is polled. */
  async follow(status: StatusView): Promise<void> {
    const previous = this.#status;
    const { room } = status;
    this.#status = status;
    if (this.#quickPolls > 0) this.#quickPolls--;
    if (!room) return;
    const ticketKey = room.drawKey && ticketKeyOf(room.drawKey, room.beacon);
    if (ticketKey && ticketKey !== this.#ticketKey && this.view?.isDrawn) {
      this.ticket = await this.#parts.workOutTicket(ticketKey, this.view.entrant).catch(() => undefined);
      this.#ticketKey = ticketKey;
    }
    const isExclusionsNews = room.exclusionsHash !== this.#exclusionsHash;
    if (this.#mustLook(status, room, previous) || (isExclusionsNews && (await this.#isExclusionOutdated(room))))
      await this.look();
    else this.#parts.onChange?.();
  }

  async #request<View extends PlaceView | null>(send: () => Promise<View>): Promise<View> {
    const [status, answers] = [this.#status, this.#answers];
    const view = await send();
    // Of two requests that overlap, the one that ends later may have been served first.
    this.#isUnsure = this.#answers++ !== answers;
    this.view = view;
    this.error = undefined;
    this.#answered = status;
    this.#exclusionsHash = status?.room?.exclusionsHash;
    return view;
  }

  #mustLook(status: StatusView, room: RoomStatus, previous: StatusView | undefined): boolean {
    const { view } = this;
    if (this.#isUnsure) return true;
    if (view === undefined) return !maySkipFirstLook(status);
    if (view === null) return false;
    const before = previous?.room ?? room;
    if (before.drawHash !== room.drawHash || before.restoredAt !== room.restoredAt) return true;
    if (!isInLine(view) || !room.drawKey) return false;
    if (view.state === 'called' || (view.state === 'blocked' && view.isNear)) return true;
    // An exact place is nicer to read, and in a small line it costs nothing.
    if (view.place === null && !(this.ticket && status.isCrowded)) return true;
    // Those in a raffle's draw all get their result together, and need not ask for it.
    if (!view.isDrawn && !view.hasLost && room.resultsUpTo !== this.#answered?.room?.resultsUpTo) return true;

    const ask = this.#askIn(status, view);
    if (!ask) return false;
    const mayHaveMissedATurn =
      view.isNear && Date.parse(status.now) - Date.parse(previous?.now ?? status.now) > LONGEST_GAP_MS;
    const hasTurn = room.rollCall.some(({ turns }) => turns.includes(view.place ?? 0));
    return hasTurn || mayHaveMissedATurn || ask !== this.#askIn(this.#answered, view);
  }

  /** Gives a text that differs for each time that this place is asked, or nothing while the roll call has not reached it. */
  #askIn(status: StatusView | undefined, { place, lines }: PlaceView): string | undefined {
    const rank = place === null ? { ticket: this.ticket ?? LAST_TICKET } : { place };
    const calls = lines.map(({ sku }) =>
      status?.room?.rollCall.find((call) => call.sku === sku && reaches(call, rank)),
    );
    if (calls.length === 0 || calls.includes(undefined)) return undefined;
    return `${status?.state} ${status?.edition} ${calls.map((call) => call?.round)}`;
  }

  async #isExclusionOutdated({ exclusionsHash }: RoomStatus): Promise<boolean> {
    const { view } = this;
    if (!view?.isDrawn) return false;
    const list = await this.#parts.readExclusions(view.entrant.charAt(0)).catch(() => undefined);
    if (!list || list.exclusionsHash !== exclusionsHash) return false;
    const isOutdated = list.entrants.includes(view.entrant) !== (view.state === 'excluded');
    if (!isOutdated) this.#exclusionsHash = exclusionsHash;
    return isOutdated;
  }
}
