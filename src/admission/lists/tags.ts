// A list keeps one short hash for each entry. An address is kept as its mailbox, and a phone number without punctuation. Any other id from a shop must match
// exactly, because two may differ only in letter case, while the name of a built-in account must match in any case. So
// such a tag begins with a hash of the folded entry, and ends with a hash of the entry as it was written.

import { buyerTagOf } from '../../buyers/buyer-tag.ts';
import type { Identity } from '../../buyers/identity.ts';
import { foldPerson } from '../../buyers/mailbox.ts';
import { foldPhone, numbersMeantBy, spellingsOf } from '../../buyers/phone.ts';
import { ACCOUNT_PREFIX, foldName } from '../../contract/buyer-ids.ts';
import type { TagSet } from '../../platform/tag-set.ts';

const FOLDED_LENGTH = 9;

const foldedPartOf = (entry: string) => buyerTagOf(foldName(entry)).slice(0, FOLDED_LENGTH);
const nameIn = (text: string) => (text.startsWith(ACCOUNT_PREFIX) ? text.slice(ACCOUNT_PREFIX.length) : text);

export function listTagOf(entry: string): string {
  const phone = foldPhone(nameIn(entry));
  if (phone) return buyerTagOf(phone);
  const folded = foldName(entry);
  if (folded.includes('@')) return buyerTagOf(foldPerson(nameIn(entry)));
  return folded === entry ? buyerTagOf(entry) : foldedPartOf(entry) + buyerTagOf(entry).slice(FOLDED_LENGTH);
}

/** A list that was stored before format 11 has each address as it was spelt, and a hash cannot be migrated. */
const tagsOfAddress = (address: string) => [listTagOf(address), buyerTagOf(foldName(address))];

export const hasAddress = (list: TagSet, address: string) => tagsOfAddress(address).some((tag) => list.has(tag));

/** Lists that were stored in format 4 have each entry's plain buyer tag, so that is looked for too. */
export function hasBuyer(list: TagSet, { buyer, buyerTag }: Pick<Identity, 'buyer' | 'buyerTag'>): boolean {
  const name = nameIn(buyer);
  if (list.has(buyerTag) || (name.includes('@') && hasAddress(list, name))) return true;
  const phone = foldPhone(name);
  if (phone && spellingsOf(phone).some((spelling) => list.has(buyerTagOf(spelling)))) return true;
  if (name === buyer) return foldName(buyer) !== buyer && list.has(listTagOf(buyer));
  return [name, buyer].some((entry) => list.find(foldedPartOf(entry)) !== undefined);
}

/** The tags that the operator means by this text: those of the same spelling or mailbox, or else of the same account. */
export function tagsMeantBy(list: TagSet, text: string): string[] {
  const name = nameIn(text);
  const phone = foldPhone(name);
  const ofPhone = phone ? [...spellingsOf(phone), ...numbersMeantBy(phone)].map(buyerTagOf) : [];
  const spellings = name.includes('@') ? tagsOfAddress(name) : [listTagOf(name), ...ofPhone];
  const exact = [...spellings, buyerTagOf(name)].filter((tag) => list.has(tag));
  const asName = exact.length > 0 ? exact : [list.find(foldedPartOf(name))];
  return [...new Set([...asName, list.find(foldedPartOf(ACCOUNT_PREFIX + name))])].filter((tag) => tag !== undefined);
}
