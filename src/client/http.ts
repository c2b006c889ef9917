import type { Refusal, RefusalCode } from '../contract/refusals.ts';
import type { PlaceView } from '../contract/views.ts';

/** Reports a refusal from Flashgate, or the code `network` when no answer came. */
export class FlashgateError extends Error {
  readonly code: RefusalCode | 'network';
  readonly status: number;
  readonly retryAfterSeconds: number | undefined;
  /** The columns of a refused file. */
  columns: Refusal['columns'];
  /** The place of a waiter whom a list bars. */
  place: PlaceView | undefined;

  constructor(code: FlashgateError['code'], message: string, status = 0, retryAfterSeconds?: number) {
    super(message);
    this.name = 'FlashgateError';
    this.code = code;
    this.status = status;
    this.retryAfterSeconds = retryAfterSeconds;
  }
}

export interface Connection {
  /** Says where Flashgate is, such as `https://flash.shop.example`. */
  url: string;
  /** This is used in place of the global `fetch`. */
  fetch?: typeof fetch;
}

export interface Call {
  bearer?: string | undefined;
  json?: unknown;
  body?: Blob;
  headers?: Record<string, string>;
  timeoutMs?: number;
}

const DEFAULT_TIMEOUT_MS = 20_000;

/** Encodes each value, so that an id or a SKU stays one segment. */
export function path(parts: TemplateStringsArray, ...values: string[]): string {
  return String.raw({ raw: parts }, ...values.map(encodeURIComponent));
}

/** Sends one request, and lets `read` take its successful response. Throws FlashgateError otherwise. */
export async function request<Result>(
  connection: Connection,
  method: string,
  route: string,
  call: Call,
  read: (response: Response) => Promise<Result>,
): Promise<Result> {
  // AbortSignal.timeout is missing in iOS 15 and in older WebViews.
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), call.timeoutMs ?? DEFAULT_TIMEOUT_MS);
  try {
    return await read(await send(connection, method, route, call, deadline.signal));
  } finally {
    clearTimeout(timer);
  }
}

async function send(connection: Connection, method: string, route: string, call: Call, signal: AbortSignal) {
  const headers = { ...call.headers };
  if (call.bearer) headers.authorization = `Bearer ${call.bearer}`;
  if (call.json !== undefined) headers['content-type'] = 'application/json';
  const body = call.json === undefined ? call.body : JSON.stringify(call.json);
  // The browser's cache is bypassed, because a CDN may tell it to keep the status for hours.
  const options = { method, headers, body, signal, cache: 'no-store' as const };
  const url = connection.url.replace(/\/+$/, '') + route;
  const response = await (connection.fetch ?? fetch)(url, options).catch(() => noAnswer(connection));
  if (response.ok) return response;
  // A proxy's own error page has no code.
  const problem = (await response.json().catch(() => ({}))) as Partial<Refusal> & { title?: string };
  const code =
    problem.code ?? (response.status === 429 ? 'rate_limited' : response.status < 500 ? 'forbidden' : 'unavailable');
  const message = problem.detail ?? problem.title ?? `The answer was HTTP ${response.status}.`;
  const retryAfterSeconds = Number(response.headers.get('retry-after')) || undefined;
  throw Object.assign(new FlashgateError(code, message, response.status, retryAfterSeconds), {
    columns: problem.columns,
    place: problem.place,
  });
}

export function requestJson<Result>(connection: Connection, method: string, route: string, call: Call = {}) {
  return request(
    connection,
    method,
    route,
    call,
    (response) => response.json().catch(() => noAnswer(connection)) as Promise<Result>,
  );
}

function noAnswer({ url }: Connection): never {
  throw new FlashgateError('network', `No answer from ${url}.`);
}
