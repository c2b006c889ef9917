import type { BuyerClient, RoomStatus } from '../../src/client/index.ts';
import { bytesOf, workOutTicket } from '../../src/client/tickets.ts';
import { promiseIn, ticketKeyOf } from '../../src/contract/drand.ts';

const NEIGHBOURS_BEFORE = 500;

const hexOf = (hash: ArrayBuffer) =>
  [...new Uint8Array(hash)].map((byte) => byte.toString(16).padStart(2, '0')).join('');
/**
 * Checks that the key is the one that was promised, that the receipt is at its place in the public list, and that the
 * thousand places around it follow from the key. `flashgate verify-draw` checks the whole list.
 */
export async function checkDraw(
  client: BuyerClient,
  { drawKey, drawHash, beacon }: Pick<RoomStatus, 'drawKey' | 'drawHash' | 'beacon'>,
  entrant: string,
  place: number,
): Promise<boolean> {
  if (!drawKey || hexOf(await crypto.subtle.digest('SHA-256', bytesOf(drawKey))) !== drawHash) return false;
  // Buyers near one another ask for the same page, which a CDN can then keep.
  const from = Math.floor(Math.max(0, place - 2) / NEIGHBOURS_BEFORE) * NEIGHBOURS_BEFORE;
  const { entrants } = await client.draw(from);
  const tickets = await Promise.all(entrants.map((other) => workOutTicket(ticketKeyOf(drawKey, beacon), other)));
  return (
    entrants[place - 1 - from] === entrant && tickets.every((ticket, index) => ticket > (tickets[index - 1] ?? ''))
  );
}

/** `promised` is the round that this browser saw announced, if it was open between the closing of entries and the draw. */
export async function checkBeacon({ beacon }: RoomStatus, opensAt: string, promised: string | undefined) {
  if (!beacon || (promised && promised !== promiseIn(beacon))) return 'failed';
  const verdict = (await import('../../src/contract/check-round.ts')).checkRound(beacon, opensAt);
  return verdict === 'unforeseeable'
    ? 'passedWithBeacon'
    : verdict === 'other_chain'
      ? 'passedWithOtherBeacon'
      : 'failed';
}
