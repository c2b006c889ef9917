import { reaches } from '../contract/line.ts';
import type { PlaceView, StatusView } from '../contract/views.ts';
import { FlashgateError } from './http.ts';
import { Waiter, type WaiterParts } from './waiter.ts';

export interface VisitorParts extends WaiterParts {
  /** Both reject with a FlashgateError, and are tried again at the next poll. */
  join(): Promise<PlaceView>;
  redeem(): Promise<{ url: string }>;
}

/** Waits in a site's queue: it takes a place, and redeems it once the status has reached it. */
export class Visitor extends Waiter {
  /** The visitor may go in by this address. */
  url: string | undefined;
  /** The visitor was away for too long, and has been given a new place. */
  hasLapsed = false;
  readonly #parts: VisitorParts;
  #status: StatusView | undefined;

  constructor(parts: VisitorParts) {
    super(parts);
    this.#parts = parts;
  }

  get isReached(): boolean {
    const { view, ticket } = this;
    const door = this.#status?.room?.door;
    const rank = view?.place ? { place: view.place } : view && ticket && { ticket };
    return Boolean(door && (door.isOpenToAll || view?.state === 'done' || (rank && reaches(door, rank))));
  }

  /** Nobody can say how long the wait is before the draw or during a pause. */
  get waitSeconds(): number | undefined {
    const door = this.#status?.room?.door;
    const place = this.place?.place;
    if (!door || !place || this.#status?.state !== 'open') return undefined;
    return Math.max(0, place - door.upTo) / door.placesPerSecond;
  }

  /** The line may speed up, so a visitor sleeps through only a part of their wait. */
  override pauseSeconds({ room, pollAfterSeconds }: StatusView): number {
    const seconds = this.view && !this.isReached ? (this.waitSeconds ?? Infinity) / 3 : 0;
    return Math.max(pollAfterSeconds, Math.min(room?.slowPollSeconds ?? 0, seconds));
  }

  override async follow(status: StatusView): Promise<void> {
    this.#status = status;
    if (this.url) return;
    try {
      const hasPlace = this.view?.state === 'waiting' || this.view?.state === 'done';
      if (!hasPlace && !this.isReached) await this.change(this.#parts.join);
      if (this.view) await super.follow(status);
      if (this.isReached) this.url = (await this.#parts.redeem()).url;
    } catch (error) {
      if (!(error instanceof FlashgateError)) throw error;
      this.error = error.code === 'not_your_turn' || error.code === 'not_found' ? undefined : error;
      if (error.code === 'not_found') Object.assign(this, { view: null, hasLapsed: true });
    }
    this.#parts.onChange?.();
  }
}
