import { readContact } from '../admission/contact.ts';
import { mailboxOf } from '../buyers/mailbox.ts';
import type { EntryGroup } from '../contract/admin-views.ts';
import { ACCOUNT_PREFIX } from '../contract/buyer-ids.ts';
import { formatTime } from '../contract/time.ts';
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

export type GroupKey = Pick<EntryGroup, 'kind' | 'key'>;
export type GroupedEntry = Pick<Entry, 'entry' | 'buyer' | 'contact' | 'network' | 'joinedAt' | 'state'>;

/** Gives the /24 of an IPv4 address, or the /48 of an IPv6 range. A rehearsal's addresses have neither. */
export function networkOf(address: string): string | null {
  if (address.includes(':')) return `${address.split(':', 3).join(':')}::/48`;
  return /^[\d.]+$/.test(address) ? `${address.slice(0, address.lastIndexOf('.'))}.0/24` : null;
}

/** A name's digits become `#`. A name of digits alone, as QQ's are, has no pattern. */
function patternsOf({ contact, buyer }: GroupedEntry): string[] {
  const name = contact
    ? readContact(contact).email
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

export function groupKeysOf(entry: GroupedEntry): GroupKey[] {
  const { network, joinedAt } = entry;
  return [
    ...(network ? [{ kind: 'network' as const, key: network }] : []),
    ...patternsOf(entry).map((key) => ({ kind: 'mailbox' as const, key })),
    ...(joinedAt ? [{ kind: 'burst' as const, key: formatTime(joinedAt - (joinedAt % 1000)) }] : []),
  ];
}

/** Finds the largest groups of entries that may be one person's. It reads them twice, to keep only counts for the rest. */
export async function findGroups(entries: () => AsyncIterable<GroupedEntry[]>): Promise<EntryGroup[]> {
  const sizes = new Map<string, number>();
  const seen = { entries: 0, from: Infinity, to: 0 };
  for await (const page of entries()) {
    for (const entry of page) {
      for (const { kind, key } of groupKeysOf(entry))
        sizes.set(`${kind} ${key}`, (sizes.get(`${kind} ${key}`) ?? 0) + 1);
      seen.entries++;
      seen.from = Math.min(seen.from, entry.joinedAt ?? Infinity);
      seen.to = Math.max(seen.to, entry.joinedAt ?? 0);
    }
  }
  const perSecond = seen.entries / Math.max(SHORTEST_SPAN_SECONDS, (seen.to - seen.from) / 1000);
  const smallest = (name: string) =>
    name.startsWith('burst') ? Math.max(SMALLEST_BURST, BURST_FACTOR * perSecond) : SMALLEST_GROUP;
  const large = [...sizes].filter(([name, size]) => size >= smallest(name)).sort(([, a], [, b]) => b - a);
  const groups = new Map<string, EntryGroup | undefined>(large.slice(0, MAX_GROUPS).map(([name]) => [name, undefined]));
  for await (const page of entries()) {
    for (const entry of page) {
      for (const { kind, key } of groupKeysOf(entry).filter(({ kind, key }) => groups.has(`${kind} ${key}`))) {
        const group = groups.get(`${kind} ${key}`) ?? { kind, key, entries: 0, excluded: 0, samples: [] };
        groups.set(`${kind} ${key}`, group);
        group.entries++;
        if (entry.state === 'excluded') group.excluded++;
        if (group.samples.length < SAMPLES && entry.buyer) group.samples.push(entry.buyer);
      }
    }
  }
  return [...groups.values()].filter((group) => group !== undefined);
}
