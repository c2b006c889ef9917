// This is the published formula of the draw.

import { createHash, hash } from 'node:crypto';
import { DRAW_HASH_LENGTH } from '../contract/line.ts';
import { hmacWith } from '../platform/hmac.ts';
import { latest } from '../platform/latest.ts';

const keyedHashOf = latest((drawKey: string) => hmacWith(drawKey, 'base64url'));

export const drawHashOf = (drawKey: string) => hash('sha256', drawKey);

/** The salt is never published, so nobody can test whether a given buyer has entered. */
export const entrantOf = (saleId: string, buyer: string, salt: string) =>
  hash('sha256', `${saleId}\n${buyer}${salt}`, 'base64url').slice(0, DRAW_HASH_LENGTH);

/** A ticket is the keyed hash followed by the entrant. Places follow the tickets in ASCII order. */
export const ticketOf = (drawKey: string, entrant: string) =>
  keyedHashOf(drawKey)(entrant).slice(0, DRAW_HASH_LENGTH) + entrant;

/** This is public before the key is, so nobody can be excluded once the order of the draw is known. */
export const exclusionsHashOf = (entrants: string[]) =>
  entrants.length > 0 ? hash('sha256', entrants.toSorted().join('\n')) : undefined;

/** Hashes all that a draw with a beacon is made from but its signature. Entrants are added in ASCII order. */
export function entriesHasher() {
  const sha256 = createHash('sha256');
  return {
    add: (entrant: string) => sha256.update(`${entrant}\n`),
    finish: (exclusionsHash: string | undefined, round: number) =>
      sha256.update(`${exclusionsHash ?? 'none'}\n${round}`).digest('hex'),
  };
}
