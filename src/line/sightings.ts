import { grown } from './draw-order.ts';

const PRESENT_FOR_MS = 10_000;
/** Answers that come closer together count as one, so that a program which hammers sets no pace. */
const SAME_ANSWER_MS = 1000;

/** Remembers when each entry's buyer gave their last two answers. A time of 0 means never. */
export class Sightings {
  version = 0;
  #last = new Float64Array();
  #lastButOne = new Float64Array();
  #isUsedUp = new Uint8Array();

  note(entry: number, now: number): void {
    this.#last = grown(this.#last, entry + 1);
    this.#lastButOne = grown(this.#lastButOne, entry + 1);
    this.#isUsedUp = grown(this.#isUsedUp, entry + 1);
    if (now - this.lastOf(entry) >= SAME_ANSWER_MS) {
      this.#lastButOne[entry] = this.lastOf(entry);
      this.#last[entry] = now;
    }
    this.#isUsedUp[entry] = 0;
    this.version++;
  }

  isPresent(entry: number, now: number): boolean {
    return !this.#isUsedUp[entry] && now - this.lastOf(entry) < PRESENT_FOR_MS;
  }

  lastOf(entry: number): number {
    return this.#last[entry] ?? 0;
  }

  lastButOneOf(entry: number): number {
    return this.#lastButOne[entry] ?? 0;
  }

  /** The buyer must answer again to count as present. Until then they are no more absent than their silence shows. */
  useUp(entry: number): void {
    this.#isUsedUp[entry] = 1;
  }

  forget(entry: number): void {
    this.#last[entry] = 0;
  }
}
