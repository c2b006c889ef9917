import type { Clock } from '../platform/clock.ts';
import type { Waiter } from './choosing.ts';
import { grown, Tickets } from './draw-order.ts';
import { isWaitingState, parseChoice, type Turn, turnOf, type WaitingState } from './entry.ts';
import { ticketKeyIn } from './head.ts';
import type { ChangedEntry, LineChanges, LineState } from './sql/read-line.ts';

const NOT_WAITING = 0;

/** Holds one sale's line in memory, in order of place. It follows the ledger, and takes about 40 bytes for an entry. */
export class LineCopy {
  state: LineState;
  /** Every change up to this revision has been applied. */
  revision = 0;
  /** The keys are the entries that are called. */
  readonly turns = new Map<number, Turn>();
  /** Holds the drawn entries in order, once the draw has been made. */
  drawn: Int32Array | undefined;
  #tickets: Tickets | undefined;
  #placeByEntry = new Int32Array();
  /** Holds the entries that came after the draw. It is no array by place, because rejoining uses places up without end. */
  #late = new Set<number>();
  #lastLatePlace = 0;
  #isLateInOrder = true;
  #answeredAtByEntry = new Float64Array();
  /** Most entries wait for the same few things, so each has only an index into `#wants`. */
  #wantByEntry = new Int32Array();
  readonly #wants: (Pick<Waiter, 'lines' | 'state'> | undefined)[] = [undefined];
  readonly #wantByText = new Map<string, number>();
  readonly #clock: Clock;

  constructor(state: LineState, clock: Clock) {
    this.#clock = clock;
    this.state = state;
    this.#tickets = new Tickets(ticketKeyIn(state.head));
  }

  /** A copy is dropped when its tickets' key has changed, the database went back in time, or old choices have piled up. */
  canFollow({ head, revision }: LineState): boolean {
    const isBloated = this.#wants.length > head.entries + 10_000;
    return ticketKeyIn(head) === ticketKeyIn(this.state.head) && revision >= this.revision && !isBloated;
  }

  async apply({ state, entries, isComplete }: LineChanges): Promise<void> {
    const { head } = state;
    this.#placeByEntry = grown(this.#placeByEntry, head.entries + 1);
    this.#wantByEntry = grown(this.#wantByEntry, head.entries + 1);
    this.#answeredAtByEntry = grown(this.#answeredAtByEntry, head.entries + 1);
    for (const entry of entries) this.#applyEntry(entry, head.draw?.size ?? Infinity);
    if (isComplete && !this.#isLateInOrder) {
      this.#late = new Set([...this.#late].sort((a, b) => this.placeOf(a) - this.placeOf(b)));
      this.#isLateInOrder = true;
    }
    if (isComplete && head.draw && this.#tickets)
      this.#applyDraw(await this.#tickets.sort(head.draw.size, this.#clock));
    this.revision = isComplete ? state.revision : (entries.at(-1)?.[1] ?? this.revision);
    this.state = state;
  }

  placeOf(entry: number): number {
    return this.#placeByEntry[entry] ?? 0;
  }

  /** Gives the entry that has the last ticket up to this place, unless nobody was drawn. */
  lastDrawnUpTo(place: number): number | undefined {
    return this.drawn?.subarray(0, place).at(-1);
  }

  *waiters(): Generator<Waiter> {
    const drawn = this.drawn ?? [];
    for (let place = 1; place <= drawn.length; place++) {
      const waiter = this.#waiterOf(drawn[place - 1] ?? 0);
      // An entry that has gone to the back is still listed at the place that it drew.
      if (waiter?.place === place) yield waiter;
    }
    for (const entry of this.#late) {
      const waiter = this.#waiterOf(entry);
      if (waiter) yield waiter;
    }
  }

  #waiterOf(entry: number): Waiter | undefined {
    const want = this.#wants[this.#wantByEntry[entry] ?? NOT_WAITING];
    const answeredAt = this.#answeredAtByEntry[entry] || null;
    return want && { entry, place: this.placeOf(entry), lines: want.lines, state: want.state, answeredAt };
  }

  #applyEntry([entry, , entrant, latePlace, choice, state, json, answeredAt]: ChangedEntry, drawSize: number): void {
    if (entry <= drawSize) this.#tickets?.add(entry, entrant);
    if (latePlace && latePlace !== this.placeOf(entry)) {
      this.#placeByEntry[entry] = latePlace;
      this.#late.delete(entry);
      this.#late.add(entry);
      this.#isLateInOrder &&= latePlace > this.#lastLatePlace;
      this.#lastLatePlace = Math.max(this.#lastLatePlace, latePlace);
    }
    this.#wantByEntry[entry] = choice && isWaitingState(state) ? this.#wantOf(choice, state) : NOT_WAITING;
    this.#answeredAtByEntry[entry] = answeredAt ?? 0;
    const turn = turnOf({ turn: json });
    if (turn) this.turns.set(entry, turn);
    else this.turns.delete(entry);
  }

  #applyDraw(drawn: Int32Array): void {
    drawn.forEach((entry, index) => {
      this.#placeByEntry[entry] ||= index + 1;
    });
    this.drawn = drawn;
    this.#tickets = undefined;
  }

  #wantOf(choice: string, state: WaitingState): number {
    const text = state === 'waiting' ? choice : `${state} ${choice}`;
    let want = this.#wantByText.get(text);
    if (want === undefined) {
      want = this.#wants.push({ lines: parseChoice(choice), state }) - 1;
      this.#wantByText.set(text, want);
    }
    return want;
  }
}
