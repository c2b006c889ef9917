import { DRAW_HASH_LENGTH } from '../contract/line.ts';
import type { Clock } from '../platform/clock.ts';
import { ticketOf } from './draw.ts';

const ASCII = 128;

/** Gives a longer copy of an array, or the array itself if it is long enough. */
export function grown<Numbers extends Float64Array | Int32Array | Uint8Array>(
  numbers: Numbers,
  length: number,
): Numbers {
  if (numbers.length >= length) return numbers;
  const longer = new (numbers.constructor as new (length: number) => Numbers)(Math.ceil(length * 1.5));
  longer.set(numbers);
  return longer;
}

/** Collects the entries' tickets, and sorts them into the order of the draw. A million take 12 MB. */
export class Tickets {
  readonly #drawKey: string;
  #bytes = new Uint8Array();

  constructor(drawKey: string) {
    this.#drawKey = drawKey;
  }

  /** Only a ticket's keyed hash is kept, because two of 72 bits are never equal. */
  add(entry: number, entrant: string): void {
    const start = entry * DRAW_HASH_LENGTH;
    this.#bytes = grown(this.#bytes, start + DRAW_HASH_LENGTH);
    const ticket = ticketOf(this.#drawKey, entrant);
    for (let index = 0; index < DRAW_HASH_LENGTH; index++) this.#bytes[start + index] = ticket.charCodeAt(index);
  }

  /** Gives the first `size` entries in order. It sorts by one first letter at a time, and serves requests between. */
  async sort(size: number, clock: Clock): Promise<Int32Array> {
    const bytes = this.#bytes;
    const byFirstLetter = Array.from({ length: ASCII }, (): number[] => []);
    for (let entry = 1; entry <= size; entry++) byFirstLetter[bytes[entry * DRAW_HASH_LENGTH] ?? 0]?.push(entry);

    function compare(a: number, b: number): number {
      for (let index = 1; index < DRAW_HASH_LENGTH; index++) {
        const difference = (bytes[a * DRAW_HASH_LENGTH + index] ?? 0) - (bytes[b * DRAW_HASH_LENGTH + index] ?? 0);
        if (difference !== 0) return difference;
      }
      return 0;
    }

    const order = new Int32Array(size);
    let filled = 0;
    for (const entries of byFirstLetter) {
      order.set(entries.sort(compare), filled);
      filled += entries.length;
      if (entries.length > 100) await clock.sleep(0);
    }
    return order;
  }
}
