import { isPhoneNumber } from './phone.ts';

/**
 * A contact is a language and an address, with a space between. The address is for e-mail, or a phone number with its
 * calling code. It is stored beside what the buyer will hear of.
 */
export type Contact = string;

export type Channel = 'mail' | 'text';

export function contactOf(to: string, acceptLanguage = ''): Contact {
  return `${/^[a-z]{2,3}\b/i.exec(acceptLanguage)?.[0].toLowerCase() ?? 'und'} ${to}`;
}

export function readContact(contact: Contact): { language: string; to: string } {
  const [language = '', to = ''] = contact.split(' ');
  return { language, to };
}

export const addressIn = (contact: Contact | null | undefined) => (contact ? readContact(contact).to : undefined);

export const channelOf = (contact: Contact): Channel => (isPhoneNumber(readContact(contact).to) ? 'text' : 'mail');

export const emailIn = (contact: Contact | null | undefined) =>
  contact && channelOf(contact) === 'mail' ? readContact(contact).to : undefined;

/** Gives the field of an identity that a verified address goes in. */
export const provedBy = (address: string) => (isPhoneNumber(address) ? { phone: address } : { email: address });
