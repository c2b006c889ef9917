import { createHash } from 'node:crypto';

/** These are the characters of base64url, in ASCII order. */
const ALPHABET = '-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz';
const BASE = ALPHABET.length;
const EMPTY = Buffer.alloc(0);

/** A set is stored as these parts, by its tags' first character. */
export const TAG_SET_PARTS = Array.from(ALPHABET, (_character, part) => part);
export const partOf = (tag: string) => ALPHABET.indexOf(tag.charAt(0));
const bucketOf = (tag: string) => partOf(tag) * BASE + ALPHABET.indexOf(tag.charAt(1));

/**
 * Holds a sorted set of base64url hashes of one width, packed into buffers by their first two characters. A million
 * take about 15 MB, and give the garbage collector nothing to trace.
 */
export class TagSet {
  readonly #width: number;
  readonly #buckets: Buffer[] = [];
  readonly #sizes = new Uint32Array(BASE * BASE);
  size = 0;

  constructor(width: number) {
    this.#width = width;
  }

  has(tag: string): boolean {
    return this.#search(bucketOf(tag), tag) >= 0;
  }

  /** The first tag that begins with `prefix`, which has at least two characters. */
  find(prefix: string): string | undefined {
    const bucket = bucketOf(prefix);
    const position = this.#search(bucket, prefix.padEnd(this.#width, ALPHABET.charAt(0)));
    const start = (position < 0 ? ~position : position) * this.#width;
    const tag = start < this.#bytesIn(bucket) ? this.#text(bucket, start, start + this.#width) : '';
    return tag.startsWith(prefix) ? tag : undefined;
  }

  /** Returns false if the tag was there already. */
  add(tag: string): boolean {
    const bucket = bucketOf(tag);
    const start = ~this.#search(bucket, tag) * this.#width;
    if (start < 0) return false;
    const end = this.#bytesIn(bucket);
    let bytes = this.#buckets[bucket] ?? EMPTY;
    if (end === bytes.length) {
      const larger = Buffer.alloc(end + this.#width * Math.max(4, (end / this.#width) >> 2));
      bytes.copy(larger);
      this.#buckets[bucket] = bytes = larger;
    }
    bytes.copyWithin(start + this.#width, start, end).write(tag, start, 'latin1');
    this.#grow(bucket, 1);
    return true;
  }

  delete(tag: string): boolean {
    const bucket = bucketOf(tag);
    const start = this.#search(bucket, tag) * this.#width;
    if (start < 0) return false;
    this.#buckets[bucket]?.copyWithin(start, start + this.#width);
    this.#grow(bucket, -1);
    return true;
  }

  /** Counts the tags that come before this one, or gives undefined if it is not in the set. */
  rank(tag: string): number | undefined {
    const bucket = bucketOf(tag);
    let rank = this.#search(bucket, tag);
    if (rank < 0) return undefined;
    for (let earlier = 0; earlier < bucket; earlier++) rank += this.#sizes[earlier] as number;
    return rank;
  }

  range(from: number, count: number): string[] {
    const tags: string[] = [];
    let skip = from;
    for (const [bucket, size] of this.#sizes.entries()) {
      for (let index = skip; index < size && tags.length < count; index++) {
        tags.push(this.#text(bucket, index * this.#width, (index + 1) * this.#width));
      }
      skip = Math.max(0, skip - size);
    }
    return tags;
  }

  digest(): string {
    const hash = createHash('sha256');
    for (const part of TAG_SET_PARTS) hash.update(this.textOfPart(part));
    return hash.digest('base64url');
  }

  textOfPart(part: number): string {
    return TAG_SET_PARTS.map((second) => this.#text(part * BASE + second, 0, this.#bytesIn(part * BASE + second))).join(
      '',
    );
  }

  replacePart(part: number, text: string): void {
    for (let second = 0, start = 0; second < BASE; second++) {
      const bucket = part * BASE + second;
      let end = start;
      while (text[end + 1] === ALPHABET[second]) end += this.#width;
      this.#buckets[bucket] = end === start ? EMPTY : Buffer.alloc(end - start, text.slice(start, end), 'latin1');
      this.#grow(bucket, (end - start - this.#bytesIn(bucket)) / this.#width);
      start = end;
    }
  }

  /** Gives the tag's index in its bucket, or the bitwise complement of where it would go. */
  #search(bucket: number, tag: string): number {
    const bytes = this.#buckets[bucket] ?? EMPTY;
    let low = 0;
    let high = this.#sizes[bucket] as number;
    while (low < high) {
      const middle = (low + high) >> 1;
      let difference = 0;
      for (let at = 2; at < this.#width && difference === 0; at++) {
        difference = (bytes[middle * this.#width + at] as number) - tag.charCodeAt(at);
      }
      if (difference === 0) return middle;
      if (difference < 0) low = middle + 1;
      else high = middle;
    }
    return ~low;
  }

  #text(bucket: number, start: number, end: number): string {
    return (this.#buckets[bucket] ?? EMPTY).toString('latin1', start, end);
  }

  #bytesIn(bucket: number): number {
    return (this.#sizes[bucket] as number) * this.#width;
  }

  #grow(bucket: number, by: number): void {
    this.#sizes[bucket] = (this.#sizes[bucket] as number) + by;
    this.size += by;
  }
}
