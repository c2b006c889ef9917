import { createHmac } from 'node:crypto';
import { BulkheadRejectedError, bulkhead } from 'cockatiel';
import { messageOf, Overload } from '../../../platform/errors.ts';
import { PROVIDER_TIMEOUT_MS, type ProviderParts } from '../../provider.ts';

/** A small WordPress runs about four requests at once, and one is left for the winners' own pages. */
const MAX_CALLS_AT_ONCE = 3;
const MAX_CALLS_WAITING = 12;

interface Call {
  method: 'GET' | 'POST' | 'PUT';
  /** This is the part after /wp-json/wc/v3/. */
  route: string;
  query?: Record<string, string>;
  json?: object;
}

export type Send = (call: Call) => Promise<{ status: number; text: string }>;

/** Only an answer of WordPress's own has a code. Any other may have come after the work was done. */
export class ShopError extends Error {
  readonly status: number;
  readonly code: string | undefined;

  constructor(message: string, status: number, code?: string) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

export const nullIfGone = (error: unknown) =>
  error instanceof ShopError && error.code?.endsWith('_invalid_id') ? null : Promise.reject(error);

export type Rest = <Result>(
  method: Call['method'],
  route: string,
  more?: Pick<Call, 'query' | 'json'>,
) => Promise<Result>;

export function restOver(send: Send): Rest {
  const few = bulkhead(MAX_CALLS_AT_ONCE, MAX_CALLS_WAITING);
  return async (method, route, more) => {
    const { status, text } = await few
      .execute(() => send({ method, route, ...more }))
      .catch((error) => {
        if (error instanceof BulkheadRejectedError) throw new Overload('Too many calls are waiting for the shop.');
        throw new ShopError(`The shop gives no answer: ${messageOf(error.cause ?? error)}`, 0);
      });
    const body = parse(text);
    if (body && status < 300 && (Array.isArray(body) || body.id || body.code)) return body;
    if (typeof body?.code === 'string') throw new ShopError(`The shop says: ${body.message}`, status, body.code);
    const advice = status < 400 || status === 404 ? ' Check its address, and that its permalinks are not "Plain".' : '';
    throw new ShopError(`The shop answers ${status} with something other than its API.${advice}`, status);
  };
}

function parse(text: string) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** WooCommerce takes the key as a password only over HTTPS. Otherwise it wants each call signed, by OAuth 1.0a. */
export function sendTo(site: URL, key: string, secret: string, { clock, chance }: ProviderParts): Send {
  return async ({ method, route, query = {}, json }) => {
    const address = `${site.origin}${site.pathname.replace(/\/$/, '')}/wp-json/wc/v3/${route}`;
    const isHttps = site.protocol === 'https:';
    const once = { oauth_nonce: chance.hex(16), oauth_timestamp: String(Math.floor(clock.now() / 1000)) };
    const search = new URLSearchParams(isHttps ? query : signed(method, address, { ...query, ...once }, key, secret));
    const response = await fetch(`${address}?${search}`, {
      method,
      headers: {
        'content-type': 'application/json',
        ...(isHttps && { authorization: `Basic ${btoa(`${key}:${secret}`)}` }),
      },
      body: json && JSON.stringify(json),
      // A redirect would turn a write into a read, whose answer looks like success.
      redirect: 'manual',
      signal: AbortSignal.timeout(PROVIDER_TIMEOUT_MS),
    });
    return { status: response.status, text: await response.text() };
  };
}

const encode = (text: string) =>
  encodeURIComponent(text).replace(/[!'()*]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`);

function signed(method: string, address: string, query: Record<string, string>, key: string, secret: string) {
  const all = Object.entries({
    ...query,
    oauth_consumer_key: key,
    oauth_signature_method: 'HMAC-SHA256',
  }).sort(([a], [b]) => (a < b ? -1 : 1));
  const text = [method, address, all.map((pair) => pair.map(encode).join('=')).join('&')].map(encode).join('&');
  return {
    ...Object.fromEntries(all),
    oauth_signature: createHmac('sha256', `${secret}&`).update(text).digest('base64'),
  };
}
