// A list keeps one short hash for each entry. A shop's ids must match exactly, because two of them may differ only
// in letter case, while the name of a built-in account must match in any case. So the tag begins with a hash of the
// folded entry, which is all that an account needs to match, and ends with a hash of the entry as it was written.

import { ACCOUNT_PREFIX, foldName } from '../../contract/buyer-ids.ts';
import type { TagSet } from '../../platform/tag-set.ts';
import { buyerTagOf } from '../buyer-tag.ts';

const FOLDED_LENGTH = 9;

const foldedPartOf = (entry: string) => buyerTagOf(foldName(entry)).slice(0, FOLDED_LENGTH);

/** An e-mail address has no letter case, whoever uses it as an id. */
export function listTagOf(entry: string): string {
  const folded = foldName(entry);
  if (folded === entry || entry.includes('@')) return buyerTagOf(folded);
  return foldedPartOf(entry) + buyerTagOf(entry).slice(FOLDED_LENGTH);
}

/** Lists that were stored in format 4 have each entry's plain buyer tag, so that is looked for too. */
export function hasBuyer(list: TagSet, buyer: string, buyerTag: string): boolean {
  if (list.has(buyerTag)) return true;
  if (!buyer.startsWith(ACCOUNT_PREFIX)) return foldName(buyer) !== buyer && list.has(listTagOf(buyer));
  return [buyer.slice(ACCOUNT_PREFIX.length), buyer].some((entry) => list.find(foldedPartOf(entry)) !== undefined);
}

/** The tags that the operator means by this text: those of the same spelling, or else of the same account. */
export function tagsMeantBy(list: TagSet, text: string): string[] {
  const name = text.startsWith(ACCOUNT_PREFIX) ? text.slice(ACCOUNT_PREFIX.length) : text;
  const exact = [listTagOf(name), buyerTagOf(name)].filter((tag) => list.has(tag));
  const asName = exact.length > 0 ? exact : [list.find(foldedPartOf(name))];
  return [...new Set([...asName, list.find(foldedPartOf(ACCOUNT_PREFIX + name))])].filter((tag) => tag !== undefined);
}
