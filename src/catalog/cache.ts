import { LRUCache } from 'lru-cache';

export interface Editioned {
  edition: number;
}

export interface CacheOptions<Value, Ready> {
  load(key: string): Promise<Value | null>;
  /** Runs once for each edition, so readers share its work. */
  prepare(value: Value): Ready;
}

interface Entry<Ready> {
  edition: number;
  ready: Ready;
}

const MAX_ENTRIES = 500;
const MAX_ABSENT_KEYS = 1000;
const ABSENT_FOR_MS = 1000;

/** A bounded read-through cache with one loader for each key. A lower edition never replaces a higher one. */
export class Cache<Value extends Editioned, Ready> {
  readonly #options: CacheOptions<Value, Ready>;
  readonly #entries = new LRUCache<string, Entry<Ready>>({ max: MAX_ENTRIES });
  readonly #absent = new LRUCache<string, true>({ max: MAX_ABSENT_KEYS, ttl: ABSENT_FOR_MS });
  readonly #loading = new Map<string, Promise<Ready | undefined>>();

  constructor(options: CacheOptions<Value, Ready>) {
    this.#options = options;
  }

  /** The value if it can be had without waiting. */
  peek(key: string): Ready | undefined {
    return this.#entries.get(key)?.ready;
  }

  async get(key: string): Promise<Ready | undefined> {
    return this.peek(key) ?? (this.#absent.has(key) ? undefined : this.#refresh(key));
  }

  /** For whoever has just changed the value in SQL. */
  async put(key: string, value: Value): Promise<void> {
    this.#keep(key, value);
  }

  #refresh(key: string): Promise<Ready | undefined> {
    let loading = this.#loading.get(key);
    if (!loading) {
      loading = this.#options
        .load(key)
        .then((value) => this.#keep(key, value))
        .finally(() => this.#loading.delete(key));
      this.#loading.set(key, loading);
    }
    return loading;
  }

  #keep(key: string, value: Value | null): Ready | undefined {
    let entry = this.#entries.peek(key);
    if (value && value.edition > (entry?.edition ?? -1)) {
      entry = { edition: value.edition, ready: this.#options.prepare(value) };
      this.#entries.set(key, entry);
    }
    if (entry) this.#absent.delete(key);
    else this.#absent.set(key, true);
    return entry?.ready;
  }
}
