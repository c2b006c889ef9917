import { LRUCache } from 'lru-cache';
import { BUYER_TAG_LENGTH, buyerTagOf } from '../../buyers/buyer-tag.ts';
import type { Identity } from '../../buyers/identity.ts';
import { ACCOUNT_PREFIX } from '../../contract/buyer-ids.ts';
import { hasLine } from '../../contract/entry-kinds.ts';
import { Refused, refuse } from '../../contract/refusals.ts';
import { wayOf } from '../../contract/sign-in-ways.ts';
import { type Chance, newId } from '../../platform/chance.ts';
import { Outage } from '../../platform/errors.ts';
import { TAG_SET_PARTS, TagSet } from '../../platform/tag-set.ts';
import type { Sale } from '../../sales/sale.ts';
import type { Policies, Policy } from '../policy.ts';
import type { AdmissionQueries } from '../queries.ts';
import { type Guard, isEntryPoint, type Verdict } from '../request.ts';
import { LIST_IS_FULL, MAX_LIST_ENTRIES } from '../sql/lists.ts';
import type { ListHead } from '../sql/settings.ts';
import { hasAddress, hasBuyer, listTagOf, tagsMeantBy } from './tags.ts';

export const BLOCK_LIST = 'block';
export const allowListOf = (saleId: string) => `allow:${saleId}`;

const MAX_TAGS_IN_MEMORY = 8_000_000;
/** An empty set takes as much memory as this many tags. */
const SET_OVERHEAD = 5000;
const NOT_ELIGIBLE = refuse('not_eligible');

const UNPROVED = refuse('verification_required', 'This sale has an allow-list. Sign in with a code.');

type Person = Pick<Identity, 'buyer' | 'buyerTag' | 'email' | 'phone'>;
type Loaded = ListHead & { tags: TagSet };

/**
 * Holds the block list and the allow-lists. Each node has them whole, so neither SQL nor Redis is asked about a buyer.
 */
export class Lists {
  readonly #queries: AdmissionQueries;
  readonly #policies: Policies;
  readonly #loaded = new LRUCache<string, Loaded>({
    maxSize: MAX_TAGS_IN_MEMORY,
    sizeCalculation: ({ count }) => count + SET_OVERHEAD,
  });
  readonly #loading = new Map<string, Promise<TagSet>>();

  readonly #chance: Chance;

  constructor(queries: AdmissionQueries, policies: Policies, chance: Chance) {
    this.#chance = chance;
    this.#queries = queries;
    this.#policies = policies;
  }

  readonly guard: Guard = (request, policy) => {
    const { endpoint, sale, identity } = request;
    if (!sale || !identity || endpoint === 'reads' || endpoint === 'accounts') return undefined;
    // A buyer may wait in a room for long, so there a later allow-list counts too.
    return this.#judge(policy, sale, identity, isEntryPoint(request) || hasLine(sale));
  };

  /** Refuses a buyer who is blocked, or who is missing from the sale's allow-list. */
  async check(sale: Sale, person: Omit<Person, 'buyerTag'>): Promise<Verdict> {
    const policy = await this.#policies.get();
    // The line stores this verdict, so it must not come from a list that has been replaced.
    for (const name of [BLOCK_LIST, allowListOf(sale.id)])
      if (policy.lists[name]) await this.#load(name, policy.lists[name]);
    return this.#judge(policy, sale, { ...person, buyerTag: buyerTagOf(person.buyer) }, true);
  }

  /** This changes whenever a verdict of `check` may have. */
  async editionFor(saleId: string): Promise<string> {
    const { lists } = await this.#policies.get();
    return `${lists[BLOCK_LIST]?.edition} ${lists[allowListOf(saleId)]?.edition}`;
  }

  async has(name: string, buyer: string): Promise<boolean> {
    return (await this.#tagsMeantBy(name, buyer)).length > 0;
  }

  async replace(name: string, tags: TagSet): Promise<void> {
    const upload = newId(this.#chance);
    for (const part of TAG_SET_PARTS) await this.#queries.writeListPart(upload, part, tags.textOfPart(part));
    const settings = await this.#queries.switchList(name, { upload, count: tags.size });
    this.#loaded.set(name, { upload, edition: settings.edition, count: tags.size, tags });
    await this.#policies.put(settings);
  }

  async remove(name: string): Promise<void> {
    await this.#policies.put(await this.#queries.switchList(name, null));
    this.#loaded.delete(name);
  }

  async addEntry(name: string, buyer: string): Promise<void> {
    const { count = 0 } = (await this.#policies.get()).lists[name] ?? {};
    if (count >= MAX_LIST_ENTRIES) throw new Refused(LIST_IS_FULL);
    await this.#setTag(name, listTagOf(buyer), true);
  }

  async removeEntry(name: string, buyer: string): Promise<void> {
    for (const tag of await this.#tagsMeantBy(name, buyer)) await this.#setTag(name, tag, false);
  }

  /** Drops what this node holds, after the database has gone back in time. */
  clear(): void {
    this.#loaded.clear();
  }

  /** Fetches every list that has changed, so that no buyer waits for one. */
  async preload(liveSales: () => Promise<{ id: string }[]>): Promise<void> {
    const { lists } = await this.#policies.get();
    const saleIds = Object.keys(lists).some((name) => name !== BLOCK_LIST)
      ? (await liveSales()).map(({ id }) => id)
      : [];
    for (const name of [BLOCK_LIST, ...saleIds.map(allowListOf)]) if (lists[name]) await this.#load(name, lists[name]);
  }

  #judge({ lists }: Policy, sale: Sale, person: Person, withAllowList: boolean): Verdict | Promise<Verdict> {
    const allowName = allowListOf(sale.id);
    const block = lists[BLOCK_LIST];
    const allow = withAllowList ? lists[allowName] : undefined;
    if (!block && !allow) return undefined;
    // Anyone can register any name, so only one that has been proved says who its buyer is.
    if (allow && !wayOf(person) && person.buyer.startsWith(ACCOUNT_PREFIX)) return UNPROVED;
    // A shop's buyer is blocked by their address too. To be allowed they need their id, or each alias would get a share.
    const isBlocked = (list: TagSet) => hasBuyer(list, person) || (person.email && hasAddress(list, person.email));
    const judge = ([blocked, allowed]: (TagSet | undefined)[]): Verdict =>
      (blocked && isBlocked(blocked)) || (allowed && !hasBuyer(allowed, person)) ? NOT_ELIGIBLE : undefined;
    const sets = [block && this.#tagsOf(BLOCK_LIST, block), allow && this.#tagsOf(allowName, allow)];
    return sets.some((set) => set instanceof Promise) ? Promise.all(sets).then(judge) : judge(sets as TagSet[]);
  }

  /** Reads the settings from SQL, because another node may have changed the list a moment ago. */
  async #tagsMeantBy(name: string, buyer: string): Promise<string[]> {
    const head = (await this.#queries.readSettings()).lists?.[name];
    return head ? tagsMeantBy(await this.#load(name, head), buyer) : [];
  }

  async #setTag(name: string, tag: string, isListed: boolean): Promise<void> {
    const settings = await this.#queries.setListEntry(name, tag, isListed);
    await this.#policies.put(settings);
    const head = settings.lists?.[name];
    if (head) await this.#load(name, head);
  }

  /** The former list stays in force while its successor loads. */
  #tagsOf(name: string, head: ListHead): TagSet | Promise<TagSet> {
    const loaded = this.#loaded.get(name);
    if (!loaded) return this.#load(name, head);
    if (loaded.edition < head.edition && !this.#loading.has(name)) this.#load(name, head).catch(() => {});
    return loaded.tags;
  }

  async #load(name: string, head: ListHead): Promise<TagSet> {
    while (this.#loading.has(name)) await this.#loading.get(name);
    const loaded = this.#loaded.get(name);
    if (loaded && loaded.edition >= head.edition) return loaded.tags;
    const loading = this.#fetch(name, head, loaded?.upload === head.upload ? loaded : undefined);
    this.#loading.set(name, loading);
    return loading.finally(() => this.#loading.delete(name));
  }

  async #fetch(name: string, head: ListHead, known: Loaded | undefined): Promise<TagSet> {
    const tags = known?.tags ?? new TagSet(BUYER_TAG_LENGTH);
    for (const part of TAG_SET_PARTS) {
      const text = await this.#queries.readListPart(head.upload, part, known?.edition ?? -1);
      if (text !== null) tags.replacePart(part, text);
      else if (!known) throw new Outage('A list was replaced while it was loading.');
    }
    if ((this.#loaded.get(name)?.edition ?? -1) < head.edition) this.#loaded.set(name, { ...head, tags });
    return tags;
  }
}
