import { hash } from 'node:crypto';
import { domainToASCII } from 'node:url';
import { foldName } from '../contract/buyer-ids.ts';
import { bareEmail } from '../contract/typed-text.ts';

const MAX_ADDRESS_LENGTH = 200;
const LOCAL_PART = /^[\w!#$%&'*+/=?^`{|}~-]+(\.[\w!#$%&'*+/=?^`{|}~-]+)*$/;
const DOMAIN = /^([a-z\d-]+\.)+[a-z\d-]+$/;

/** Gives the address as it is sent to, or undefined if the text is anything but one address. */
export function readAddress(text: unknown): string | undefined {
  if (typeof text !== 'string' || text.length > MAX_ADDRESS_LENGTH) return undefined;
  // Hashes of addresses are stored, so one that is valid as it stands is never read in another way.
  return parseAddress(text.normalize('NFKC').trim()) ?? parseAddress(bareEmail(text));
}

function parseAddress(text: string): string | undefined {
  const [local = '', typedDomain = '', ...rest] = text.split('@');
  const domain = /^[\p{L}\p{N}.-]+$/u.test(typedDomain) ? domainToASCII(typedDomain) : '';
  const address = `${local}@${domain}`;
  return rest.length === 0 && LOCAL_PART.test(local) && DOMAIN.test(domain) && address.length <= MAX_ADDRESS_LENGTH
    ? address
    : undefined;
}

/** Gives one spelling for all aliases of a mailbox: any letter case, a `+tag`, and Gmail's dots. A stored phone number has one already. */
export function mailboxOf(address: string): string {
  if (!address.includes('@')) return address;
  const [local = '', domain = ''] = address.toLowerCase().split('@');
  const name = local.replace(/(?<=.)\+.*/, '');
  return domain === 'gmail.com' || domain === 'googlemail.com'
    ? `${name.replaceAll('.', '')}@gmail.com`
    : `${name}@${domain}`;
}

export const mailboxHashOf = (address: string) => hash('sha256', mailboxOf(address));

/** Gives one spelling for a name. If the name is an address, that is its mailbox. */
export function foldPerson(name: string): string {
  const folded = foldName(name);
  const address = folded.includes('@') && readAddress(folded);
  return address ? mailboxOf(address) : folded;
}
