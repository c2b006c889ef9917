import { readContact } from '../buyers/contact.ts';
import { mailboxOf } from '../buyers/mailbox.ts';
import type { EntryGroup } from '../contract/admin-views.ts';
import { ACCOUNT_PREFIX } from '../contract/buyer-ids.ts';
import { formatTime } from '../contract/time.ts';
import { grown } from './draw-order.ts';
import type { Entry } from './entry.ts';

const SMALLEST_GROUP = 5;
const SMALLEST_BURST = 10;
/** A second is a burst if it has this many times the average second's entries. */
const BURST_FACTOR = 5;
const SHORTEST_SPAN_SECONDS = 60;
const MAX_GROUPS = 100;
const SAMPLES = 3;
/** Strangers share these domains, so the domain alone says nothing. */
const BIG_PROVIDERS =
  /@(gmail|outlook|hotmail|live|msn|yahoo|icloud|me|aol|gmx|web|proton|protonmail|yandex|mail|naver|qq|foxmail|163|126|139|189|yeah|sina|sohu|aliyun)\.(co\.|com\.)?[a-z]+$/;

/** An entry is in at most this many groups: a network, two patterns of addresses, and a second. */
const GROUPS_PER_ENTRY = 4;

type Origin = Pick<Entry, 'buyer' | 'contact' | 'network' | 'joinedAt'>;
/** This is a list because a million of them may have to cross between threads. */
export type GroupedEntry = [entry: number, revision: number, isExcluded: boolean, groups: string[]];

/** Gives the /24 of an IPv4 address, or the /48 of an IPv6 range. A rehearsal's addresses have neither. */
export function networkOf(address: string): string | null {
  if (address.includes(':')) return `${address.split(':', 3).join(':')}::/48`;
  return /^[\d.]+$/.test(address) ? `${address.slice(0, address.lastIndexOf('.'))}.0/24` : null;
}

/** A name's digits become `#`. A name of digits alone, as QQ's are, has no pattern. */
function patternsOf({ contact, buyer }: Origin): string[] {
  const name = contact
    ? readContact(contact).to
    : buyer?.startsWith(ACCOUNT_PREFIX)
      ? buyer.slice(ACCOUNT_PREFIX.length)
      : '';
  const [local = '', domain] = (name.includes('@') ? mailboxOf(name) : name).split('@');
  const suffix = domain ? `@${domain}` : '';
  return [
    ...(/\p{L}/u.test(local) && /\d/.test(local) ? [local.replace(/\d+/g, '#') + suffix] : []),
    ...(domain && !BIG_PROVIDERS.test(suffix) ? [`*${suffix}`] : []),
  ];
}

/** A group's name is its kind, a space, and its key. */
export function groupNamesOf(entry: Origin): string[] {
  const { network, joinedAt } = entry;
  return [
    ...(network ? [`network ${network}`] : []),
    ...patternsOf(entry).map((pattern) => `mailbox ${pattern}`),
    ...(joinedAt ? [`burst ${formatTime(joinedAt - (joinedAt % 1000))}`] : []),
  ];
}

/** Counts the groups of one line's entries that may be one person's. It follows the ledger, so no entry is read twice. */
export class Groups {
  /** Every change up to this revision has been applied. */
  revision = 0;
  /** Groups are numbered from 1, and 0 means none. */
  readonly #numbers = new Map<string, number>();
  #groupsOfEntries = new Int32Array();
  #isExcluded = new Uint8Array();
  #sizes = new Int32Array();
  /** Holds the names of the groups that have had the smallest size worth showing. */
  readonly #candidates = new Map<number, string>();

  apply([entry, revision, isExcluded, names]: GroupedEntry): void {
    this.#groupsOfEntries = grown(this.#groupsOfEntries, (entry + 1) * GROUPS_PER_ENTRY);
    this.#isExcluded = grown(this.#isExcluded, entry + 1);
    this.#isExcluded[entry] = Number(isExcluded);
    this.#sizes = grown(this.#sizes, this.#numbers.size + GROUPS_PER_ENTRY + 1);
    for (let slot = 0; slot < GROUPS_PER_ENTRY; slot++) {
      const [at, name] = [entry * GROUPS_PER_ENTRY + slot, names[slot]];
      if (name && !this.#numbers.has(name)) this.#numbers.set(name, this.#numbers.size + 1);
      const group = (name && this.#numbers.get(name)) || 0;
      this.#count(this.#groupsOfEntries[at] ?? 0, -1);
      this.#groupsOfEntries[at] = group;
      if (this.#count(group, 1) === SMALLEST_GROUP && name) this.#candidates.set(group, name);
    }
    this.revision = revision;
  }

  /** Gives the entries of each of these groups. */
  membersOf(names: string[]): number[][] {
    const members = new Map(names.map((name): [number, number[]] => [this.#numbers.get(name) ?? -1, []]));
    this.#groupsOfEntries.forEach((group, at) => {
      if (group > 0) members.get(group)?.push(Math.floor(at / GROUPS_PER_ENTRY));
    });
    return names.map((name) => members.get(this.#numbers.get(name) ?? -1) ?? []);
  }

  /** Gives the largest groups, with the numbers of a few of their entries. */
  largest(): (Omit<EntryGroup, 'samples'> & { samples: number[] })[] {
    const smallestBurst = Math.max(SMALLEST_BURST, BURST_FACTOR * this.#entriesPerSecond());
    const names = [...this.#candidates]
      .map(([group, name]) => ({ name, size: this.#sizes[group] ?? 0 }))
      .filter(({ name, size }) => size >= (name.startsWith('burst') ? smallestBurst : SMALLEST_GROUP))
      .sort((a, b) => b.size - a.size)
      .slice(0, MAX_GROUPS)
      .map(({ name }) => name);
    return this.membersOf(names).map((members, index) => {
      const [, kind, key = ''] = /^(\w+) (.*)$/s.exec(names[index] ?? '') ?? [];
      const excluded = members.reduce((sum, entry) => sum + (this.#isExcluded[entry] ?? 0), 0);
      return {
        kind: kind as EntryGroup['kind'],
        key,
        entries: members.length,
        excluded,
        samples: members.slice(0, SAMPLES),
      };
    });
  }

  #count(group: number, change: 1 | -1): number {
    this.#sizes[group] = (this.#sizes[group] ?? 0) + change;
    return this.#sizes[group];
  }

  #entriesPerSecond(): number {
    const seen = { entries: 0, first: '~', last: '' };
    for (const [name, group] of this.#numbers) {
      if (!name.startsWith('burst') || !this.#sizes[group]) continue;
      seen.entries += this.#sizes[group];
      if (name < seen.first) seen.first = name;
      if (name > seen.last) seen.last = name;
    }
    const spanMs = Date.parse(seen.last.slice('burst '.length)) - Date.parse(seen.first.slice('burst '.length));
    return seen.entries / Math.max(SHORTEST_SPAN_SECONDS, (spanMs || 0) / 1000);
  }
}
