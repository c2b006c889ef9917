import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { invalid, Refused, refuse } from '../../contract/refusals.ts';
import { messageOf } from '../errors.ts';
import { receiveBody } from './tuning/index.ts';

export const SMALL_BODY_BYTES = 4096;
export const SLOW_CLIENT_MS = 10_000;

export function bearerOf(request: IncomingMessage): string | undefined {
  const header = request.headers.authorization;
  return header?.slice(0, 7).toLowerCase() === 'bearer ' ? header.slice(7).trim() : undefined;
}

/** Gives the X-Request-Id of the caller or its proxy, or else a new one. */
export function requestIdOf({ headers }: IncomingMessage): string {
  const given = headers['x-request-id'];
  if (typeof given === 'string' && /^[\w.-]{1,64}$/.test(given)) return given;
  headers['x-request-id'] = randomUUID();
  return headers['x-request-id'];
}

export function tooLarge(maxBytes: number): Refused {
  return new Refused(refuse('too_large', `The body may have at most ${maxBytes} bytes.`));
}

/** Reads the body as JSON, whatever type it claims, and gives `{}` if there is none. It rejects with a refusal. */
export function readJson(request: IncomingMessage, maxBytes: number): Promise<unknown> {
  return readBody(request, maxBytes, parseJson);
}

function parseJson(text: string): unknown {
  try {
    return text ? JSON.parse(text) : {};
  } catch (error) {
    throw invalid(`The body is not valid JSON: ${messageOf(error)}`);
  }
}

/** `parse` is given here, and not chained to the result, to spare each purchase one promise. */
export function readBody<Parsed>(
  request: IncomingMessage,
  maxBytes: number,
  parse: (text: string) => Parsed,
): Promise<Parsed> {
  return new Promise((resolve, reject) => {
    if (Number(request.headers['content-length']) > maxBytes) return reject(tooLarge(maxBytes));
    const chunks: Buffer[] = [];
    let size = 0;
    const deadline = setTimeout(() => reject(new Refused(refuse('too_slow'))), SLOW_CLIENT_MS).unref();
    receiveBody(request, (chunk) => {
      if (chunk) {
        size += chunk.length;
        return size <= maxBytes ? chunks.push(chunk) : reject(tooLarge(maxBytes));
      }
      clearTimeout(deadline);
      try {
        resolve(parse(String(chunks.length === 1 ? chunks[0] : Buffer.concat(chunks))));
      } catch (error) {
        reject(error);
      }
    });
  });
}

export function decodeSegment(segment: string): string {
  try {
    return segment.includes('%') ? decodeURIComponent(segment) : segment;
  } catch {
    throw invalid('The URL has a malformed percent-encoding.');
  }
}
