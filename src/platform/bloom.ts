const BITS_PER_ENTRY = 16;
const PROBES = 6;
const MIN_BITS_LOG2 = 16;
const MAX_BITS_LOG2 = 27;

/** This is FNV-1a. Its results are stored, so it is part of the data format. */
export function hash32(text: string): number {
  let hash = 0x811c9dc5 | 0;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash;
}

const bitsLog2For = (capacity: number) =>
  Math.min(MAX_BITS_LOG2, Math.max(MIN_BITS_LOG2, Math.ceil(Math.log2(capacity * BITS_PER_ENTRY + 1))));

export const bytesOfFilter = (capacity: number) => 2 ** bitsLog2For(capacity) / 8;

/**
 * Holds a set of 32-bit hashes in at most 16 MB. When it is filled past its capacity, it only says "maybe" more often.
 */
export class BloomFilter {
  readonly #words: Int32Array;
  readonly #shift: number;

  constructor(capacity: number) {
    const bitsLog2 = bitsLog2For(capacity);
    this.#words = new Int32Array(2 ** (bitsLog2 - 5));
    this.#shift = 32 - bitsLog2;
  }

  add(hash: number): void {
    for (let probe = 0; probe < PROBES; probe++) {
      const bit = this.#bit(hash, probe);
      this.#words[bit >>> 5] = (this.#words[bit >>> 5] as number) | (1 << bit);
    }
  }

  mayHave(hash: number): boolean {
    for (let probe = 0; probe < PROBES; probe++) {
      const bit = this.#bit(hash, probe);
      if (((this.#words[bit >>> 5] as number) & (1 << bit)) === 0) return false;
    }
    return true;
  }

  #bit(hash: number, probe: number): number {
    const mixed = Math.imul(hash + Math.imul(probe, 0x9e3779b9), 0x85ebca6b);
    return Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) >>> this.#shift;
  }
}
