import type { IncomingMessage, ServerResponse } from 'node:http';
import { REFUSALS, type Refusal, type RefusalCode, Refused, refuse } from '../../contract/refusals.ts';
import { messageOf, Outage, Overload } from '../errors.ts';
import { type Log, throttled } from '../log.ts';
import { requestIdOf } from './request.ts';

export const JSON_TYPE = 'application/json; charset=utf-8';
export const PROBLEM_TYPE = 'application/problem+json';

/**
 * An answer is a whole response. Its headers are a flat list of names and values, the form that node:http sends
 * fastest.
 */
export interface Answer {
  status: number;
  outcome: RefusalCode | 'ok';
  headers: string[];
  body: string | Buffer;
}

export function answer(status: number, type: string, cacheControl: string, body: string | Buffer): Answer {
  const length = String(Buffer.byteLength(body));
  return {
    status,
    outcome: 'ok',
    headers: ['content-type', type, 'cache-control', cacheControl, 'content-length', length],
    body,
  };
}

export function problem({ code, detail, retryAfterSeconds, columns, place }: Refusal): Answer {
  const [status, title] = REFUSALS[code];
  const result = answer(
    status,
    PROBLEM_TYPE,
    'no-store',
    JSON.stringify({ title, status, code, detail, columns, place }),
  );
  result.outcome = code;
  if (status === 429 || status === 503) result.headers.push('retry-after', String(retryAfterSeconds ?? 1));
  if (status === 401) result.headers.push('www-authenticate', 'Bearer');
  // The rest of such a request may never end, so the connection cannot be used again.
  if (status === 408 || status === 413) result.headers.push('connection', 'close');
  return result;
}

/** `end(body)` would follow the body with an empty chunk, which makes one plain write a dearer vectored one. */
export function send(response: ServerResponse, { status, headers, body }: Answer): void {
  response.writeHead(status, headers).cork();
  response.write(body);
  response.uncork();
  response.end();
}

export type RefusalFor = (error: unknown, request: IncomingMessage) => Refusal;

/** Turns whatever a handler threw into what its caller is told, and logs what the operator needs to know. */
export function refusalsFor(log: Log, onFailure: (error: unknown) => void): RefusalFor {
  const logOutage = throttled(log.warn.bind(log));
  const logBug = throttled(log.error.bind(log));
  return (error, request) => {
    if (error instanceof Refused) return error.refusal;
    if (error instanceof Overload) return refuse('overloaded');
    onFailure(error);
    if (error instanceof Outage) {
      logOutage({ requestId: requestIdOf(request), cause: messageOf(error) }, 'Requests are failing with 503.');
      return refuse('unavailable');
    }
    const requestId = requestIdOf(request);
    logBug({ requestId, err: error }, 'A request met a fault.');
    return refuse('internal_error', `The request's id is ${requestId}.`);
  };
}
