import { emailIn } from '../buyers/contact.ts';
import { readAddress } from '../buyers/mailbox.ts';
import { ACCOUNT_PREFIX } from '../contract/buyer-ids.ts';
import type { Details } from '../contract/details.ts';
import type { Order } from './order.ts';

/** A buyer who has signed in with an address is not asked for it again, so it may be in any of three places. */
export function emailOf({ contact, buyer }: Order, details: Details | null | undefined): string | undefined {
  const name = buyer.replace(ACCOUNT_PREFIX, '');
  return details?.email ?? emailIn(contact) ?? (readAddress(name) ? name : undefined);
}
