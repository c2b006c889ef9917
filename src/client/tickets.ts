import { DRAW_HASH_LENGTH } from '../contract/line.ts';

const BASE64URL_IN_ASCII_ORDER = '-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz';

export const bytesOf = (text: string) => new TextEncoder().encode(text);

/** Works a ticket out by the draw's published formula. It rejects on a page without HTTPS, which has no Web Crypto. */
export async function workOutTicket(ticketKey: string, entrant: string): Promise<string> {
  const key = await crypto.subtle.importKey('raw', bytesOf(ticketKey), { name: 'HMAC', hash: 'SHA-256' }, false, [
    'sign',
  ]);
  const base64 = btoa(String.fromCharCode(...new Uint8Array(await crypto.subtle.sign('HMAC', key, bytesOf(entrant)))));
  return base64.replace(/\+/g, '-').replace(/\//g, '_').slice(0, DRAW_HASH_LENGTH) + entrant;
}

/** Tickets are spread evenly, so a ticket alone gives its place to within about the square root of the crowd. */
export function approximatePlaceOf(ticket: string, drawn: number): number {
  const share = [...ticket.slice(0, 4)].reduceRight(
    (rest, letter) => (BASE64URL_IN_ASCII_ORDER.indexOf(letter) + rest) / 64,
    0,
  );
  return Math.floor(share * drawn) + 1;
}
