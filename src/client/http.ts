import type { RefusalCode } from '../sale/refusals.ts';

/** A refusal from Flashgate, or `network` when no answer came. */
export class FlashgateError extends Error {
  readonly code: RefusalCode | 'network';
  readonly status: number;
  readonly retryAfterSeconds: number | undefined;

  constructor(code: FlashgateError['code'], message: string, status = 0, retryAfterSeconds?: number) {
    super(message);
    this.name = 'FlashgateError';
    this.code = code;
    this.status = status;
    this.retryAfterSeconds = retryAfterSeconds;
  }
}

export interface Connection {
  /** Where Flashgate is, such as `https://flash.shop.example`. */
  url: string;
  /** In place of the global `fetch`. */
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

/** One request. Resolves to a successful response, and throws FlashgateError otherwise. */
export async function request(
  connection: Connection,
  method: string,
  route: string,
  call: Call = {},
): Promise<Response> {
  const headers = { ...call.headers };
  if (call.bearer) headers.authorization = `Bearer ${call.bearer}`;
  if (call.json !== undefined) headers['content-type'] = 'application/json';
  const response = await (connection.fetch ?? fetch)(connection.url.replace(/\/+$/, '') + route, {
    method,
    headers,
    body: call.json === undefined ? call.body : JSON.stringify(call.json),
    signal: AbortSignal.timeout(call.timeoutMs ?? DEFAULT_TIMEOUT_MS),
  }).catch(() => noAnswer(connection));
  if (response.ok) return response;
  // A proxy's own error page has no code.
  const problem = (await response.json().catch(() => ({}))) as { code?: RefusalCode; title?: string; detail?: string };
  const code =
    problem.code ?? (response.status === 429 ? 'rate_limited' : response.status < 500 ? 'forbidden' : 'unavailable');
  const message = problem.detail ?? problem.title ?? `The answer was HTTP ${response.status}.`;
  throw new FlashgateError(code, message, response.status, Number(response.headers.get('retry-after')) || undefined);
}

export async function requestJson<Result>(connection: Connection, method: string, route: string, call?: Call) {
  const response = await request(connection, method, route, call);
  return (await response.json().catch(() => noAnswer(connection))) as Result;
}

function noAnswer({ url }: Connection): never {
  throw new FlashgateError('network', `No answer from ${url}.`);
}
