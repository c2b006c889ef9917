// These run in Workers too, so they use nothing of Node's.

import { hmac } from '@noble/hashes/hmac.js';
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, randomBytes } from '@noble/hashes/utils.js';
import { equalInConstantTime } from '../contract/same-text.ts';

const BYTES = 16;
const encoder = new TextEncoder();

/** Anyone may use a ticket that was made for this trip. Staff get such tickets. */
export const ANY_TRIP = '*';

/** Gives HMAC-SHA-256 in hex. */
type Hmac = (text: string) => string;

function portableHmacWith(key: string): Hmac {
  const keyed = hmac.create(sha256, encoder.encode(key));
  return (text) => bytesToHex(keyed.clone().update(encoder.encode(text)).digest());
}

/** The first key signs cookies. A second is the one that is being replaced. */
export class SiteKeys {
  readonly #hmacs: Hmac[];

  /** Flashgate itself checks every request of a site, so it brings Node's faster hash. */
  constructor(keys: string[], hmacWith = portableHmacWith) {
    this.#hmacs = keys.map((key) => hmacWith(key));
  }

  /** Gives one signature for each key. */
  sign(text: string): string[] {
    return this.#hmacs.map((hmacOf) => hmacOf(text).slice(0, 2 * BYTES));
  }

  verify(text: string, signature: string): boolean {
    return this.#hmacs.some((hmacOf) => equalInConstantTime(hmacOf(text).slice(0, 2 * BYTES), signature));
  }
}

export const newNonce = () => bytesToHex(randomBytes(BYTES));

/** The nonce never leaves the site's cookie. Its hash names the visitor in links, so a link alone lets nobody in. */
export const tripOf = (nonce: string) => bytesToHex(sha256(encoder.encode(nonce)).subarray(0, BYTES));

/** Every key signs a ticket, because the connector may have either. */
export const ticketFor = (keys: SiteKeys, trip: string, expiresAt: number) =>
  [expiresAt, ...keys.sign(`ticket ${trip} ${expiresAt}`)].join('.');

export function isTicketFor(keys: SiteKeys, trip: string, ticket: string, now: number): boolean {
  const [expiresAt, ...signatures] = ticket.split('.', 3);
  return now < Number(expiresAt) && signatures.some((each) => keys.verify(`ticket ${trip} ${expiresAt}`, each));
}
