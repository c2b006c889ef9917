import type { IncomingMessage, ServerResponse } from 'node:http';

const BUYER_ROUTES = /^\/v1\/(?!admin\/|shop\/)/;

/** Lets pages on the given origins call the buyer routes. The handler says whether it has answered a preflight. */
export function cors(origins: string[]): (request: IncomingMessage, response: ServerResponse) => boolean {
  const allowed = new Set(origins);
  return (request, response) => {
    if (allowed.size === 0 || !BUYER_ROUTES.test(request.url ?? '')) return false;
    const { origin = '' } = request.headers;
    response.setHeader('vary', 'Origin');
    if (!allowed.has(origin)) return false;
    response.setHeader('access-control-allow-origin', origin);
    response.setHeader('access-control-expose-headers', 'Retry-After');
    if (request.method !== 'OPTIONS') return false;
    response.writeHead(204, {
      'access-control-allow-methods': 'GET, POST',
      'access-control-allow-headers': 'Authorization, Content-Type, Idempotency-Key, Flashgate-Challenge',
      'access-control-max-age': '7200',
    });
    response.end();
    return true;
  };
}
