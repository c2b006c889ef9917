// These run in Workers too, so they use nothing of Node's.

import { hmac } from '@noble/hashes/hmac.js';
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, randomBytes } from '@noble/hashes/utils.js';

const BYTES = 16;
const encoder = new TextEncoder();

/** Anyone may use a ticket that was made for this trip. Staff get such tickets. */
export const ANY_TRIP = '*';

/** The first key signs cookies. A second is the one that is being replaced. */
export class SiteKeys {
  readonly #signers: ReturnType<typeof hmac.create>[];

  constructor(keys: string[]) {
    this.#signers = keys.map((key) => hmac.create(sha256, encoder.encode(key)));
  }

  /** Gives one signature for each key. */
  sign(text: string): string[] {
    return this.#signers.map((signer) => signatureOf(signer, text));
  }

  verify(text: string, signature: string): boolean {
    return this.#signers.some((signer) => isSame(signatureOf(signer, text), signature));
  }
}

const signatureOf = (signer: ReturnType<typeof hmac.create>, text: string) =>
  bytesToHex(signer.clone().update(encoder.encode(text)).digest().subarray(0, BYTES));

/** It takes the same time wherever the texts differ. */
function isSame(expected: string, given: string): boolean {
  let difference = expected.length ^ given.length;
  for (let index = 0; index < expected.length; index++)
    difference |= expected.charCodeAt(index) ^ given.charCodeAt(index);
  return difference === 0;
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
