/** Flashgate puts the ticket last, so that the rest of the address stays exactly as the visitor asked for it. */
const TICKET = /[?&]flashgate=([\w.]*)$/;
/** Servers read each of these in their own way, so a path with one may lead anywhere. */
const NOT_PLAIN = /\.\.|\/\/|[\\;#]|%(?:2e|2f|5c|25|00)/i;
/** A longer address would not fit into a proxy's buffers once it is inside another. */
const MAX_URI_LENGTH = 2000;

export function splitTicket(uri: string): { uri: string; ticket: string | undefined } {
  const match = TICKET.exec(uri);
  return { uri: match ? uri.slice(0, match.index) : uri, ticket: match?.[1] };
}

export function withTicket(address: string, ticket: string): string {
  const { uri } = splitTicket(address.split('#')[0] ?? '');
  return `${uri}${uri.includes('?') ? '&' : '?'}flashgate=${ticket}`;
}

export function isOpenPath(openPaths: string[], uri: string): boolean {
  const [path = ''] = uri.split('?');
  const isWithin = (open: string) =>
    open.includes('?') ? uri === open : path === open || path.startsWith(open.endsWith('/') ? open : `${open}/`);
  return !NOT_PLAIN.test(path) && openPaths.some(isWithin);
}

/** Gives an address that may stand in a header. A front page takes the place of one that cannot. */
export const addressOn = (origin: string, uri: string) =>
  origin + (/^\/[!-~]*$/.test(uri) && uri.length <= MAX_URI_LENGTH ? uri : '/');
