import { hash } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { brotliCompressSync, constants, gzipSync } from 'node:zlib';
import Negotiator from 'negotiator';
import { type Answer, answer } from './answers.ts';
import type { WebPage } from './web-page.ts';

export type Prepared = (request: IncomingMessage) => Answer;

/** A higher quality takes seconds on a sale of 2,000 items, while the event loop waits. */
const BROTLI = { params: { [constants.BROTLI_PARAM_QUALITY]: 5 } };

/** Compresses bytes that many will ask for once, and gives them an ETag. */
export function prepare(
  type: string,
  cacheControl: string,
  body: string | Buffer,
  moreHeaders: string[] = [],
): Prepared {
  const digest = hash('sha1', body, 'base64url');
  const common = ['etag', `W/"${digest}"`, 'vary', 'Accept-Encoding'];
  const encoded = (bytes: Buffer, ...encoding: string[]) => {
    const result = answer(200, type, cacheControl, bytes);
    result.headers.push(...common, 'x-content-type-options', 'nosniff', ...moreHeaders, ...encoding);
    return result;
  };
  const plain = encoded(Buffer.from(body));
  const gzip = encoded(gzipSync(body), 'content-encoding', 'gzip');
  const brotli = encoded(brotliCompressSync(body, BROTLI), 'content-encoding', 'br');
  const unchanged: Answer = {
    status: 304,
    outcome: 'ok',
    headers: [...common, 'cache-control', cacheControl],
    body: '',
  };
  return (request) => {
    if (request.headers['if-none-match']?.includes(digest)) return unchanged;
    const accepted = new Negotiator(request).encodings(['br', 'gzip']);
    return accepted.includes('br') ? brotli : accepted.includes('gzip') ? gzip : plain;
  };
}

export function preparePage({ html, policy }: WebPage, cacheControl: string, framedBy = "'none'"): Prepared {
  const headers = ['content-security-policy', `${policy}; frame-ancestors ${framedBy}`];
  return prepare('text/html; charset=utf-8', cacheControl, html, headers);
}
