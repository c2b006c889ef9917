import type { StatusView } from '../contract/views.ts';
import type { RawAnswer } from './connections.ts';
import { Connections } from './connections.ts';
import type { Observations } from './observations.ts';
import type { SimulatedTokens } from './tokens.ts';

/** The first word after a buyer's sale names the step. The one route without a sale is the wait for a result. */
const stepOf = (method: string, route: string) => {
  const step = /\/(room|challenge|passes|orders|tickets)$/.exec(route)?.[1] ?? 'result';
  return method === 'GET' && (step === 'room' || step === 'orders') ? `my ${step}` : step;
};

/** The transport knows this much of a simulated buyer. */
export interface Sender {
  index: number;
  address: string;
  token: string;
}

type Body = { id?: string; code?: string } | undefined;

/** Sends the crowd's requests, and notes what comes of each. */
export class Transport {
  readonly connections: Connections;
  readonly #base: string;
  readonly #prefix: string;
  readonly #commonHeaders: string;
  readonly #addressHeader: string;
  readonly #observed: Observations;
  readonly #tokens: Pick<SimulatedTokens, 'renew'>;
  /** Thousands get the same status in a row, and it is parsed only once. */
  #lastStatus: { text: string; view: StatusView | undefined } = { text: '', view: undefined };

  /** With `posesAsProxy`, each buyer's address is also the one that a proxy in front would limit. */
  constructor(url: string, posesAsProxy: boolean, tokens: Pick<SimulatedTokens, 'renew'>, observed: Observations) {
    const target = new URL(url);
    this.connections = new Connections(target);
    this.#base = url.replace(/\/+$/, '');
    this.#prefix = target.pathname.replace(/\/+$/, '');
    this.#commonHeaders = `host: ${target.host}\r\n`;
    this.#addressHeader = posesAsProxy ? 'x-forwarded-for: ' : '';
    this.#observed = observed;
    this.#tokens = tokens;
  }

  /** Fetches a file of the page, compressed as a browser would get it, and says whether it came. */
  async load(sender: Sender, route: string): Promise<boolean> {
    return (await this.#send(sender, 'page', 'GET', route, 'accept-encoding: br, gzip\r\n'))?.status === 200;
  }

  async status(sender: Sender, route: string): Promise<StatusView | undefined> {
    const answer = await this.#send(sender, 'status', 'GET', route, '');
    if (answer?.status !== 200) return undefined;
    if (answer.body !== this.#lastStatus.text) this.#lastStatus = { text: answer.body, view: JSON.parse(answer.body) };
    return this.#lastStatus.view;
  }

  /**
   * Sends one of the requests that every buyer sends, without the client's timers and errors, which cost the generator
   * more than the request does. It gives the refusal's code if it fails, and does not retry.
   */
  async ask<View>(sender: Sender, method: string, route: string, json = ''): Promise<View | string> {
    const headers = `authorization: Bearer ${sender.token}\r\n${json && 'content-type: application/json\r\n'}`;
    const answer = await this.#send(sender, stepOf(method, route), method, route, headers, json);
    if (answer?.status === 401) sender.token = await this.#tokens.renew(sender.index, sender.token);
    return answer && answer.status < 400 ? JSON.parse(answer.body) : codeIn(answer);
  }

  /** Provides as much of `fetch` as the client uses. */
  fetchFor(sender: Sender): typeof fetch {
    const firstBearer = `Bearer ${sender.token}`;
    return async (url, init) => {
      const {
        method = 'GET',
        headers,
        body = '',
      } = init as { method?: string; headers: Record<string, string>; body?: string };
      const route = String(url).slice(this.#base.length);
      const step = stepOf(method, route);
      const hasToken = headers.authorization === firstBearer;
      const send = () => {
        let lines = '';
        for (const name in headers) {
          lines += `${name}: ${hasToken && name === 'authorization' ? `Bearer ${sender.token}` : headers[name]}\r\n`;
        }
        return this.#send(sender, step, method, route, lines, body);
      };
      const sentToken = sender.token;
      let answer = await send();
      if (answer?.status === 401 && hasToken) {
        sender.token = await this.#tokens.renew(sender.index, sentToken);
        answer = await send();
      }
      if (step === 'orders' && (answer?.status ?? 500) >= 500) this.#observed.uncertainPurchases++;
      if (!answer) throw new Error('No answer.');
      const parsed = parse(answer);
      if (step === 'orders' && parsed?.id) this.#observed.orderIds.add(parsed.id);
      const { status, head } = answer;
      return {
        ok: status < 400,
        status,
        json: async () => parsed ?? Promise.reject(new Error('Not JSON.')),
        headers: { get: () => /^retry-after: *(\d+)/im.exec(head)?.[1] },
      } as unknown as Response;
    };
  }

  /** A request is timed from here, also if it must wait for a connection. The timers note how late it got here. */
  async #send(sender: Sender, step: string, method: string, route: string, headers: string, body = '') {
    const since = performance.now();
    const { address } = sender;
    const origin = `flashgate-simulated-address: ${address}\r\n${this.#addressHeader && `${this.#addressHeader}${address}\r\n`}`;
    const length = method === 'GET' ? '' : `content-length: ${body.length}\r\n`;
    const answer = await this.connections.send(
      `${method} ${this.#prefix}${route} HTTP/1.1\r\n${this.#commonHeaders}${origin}${headers}${length}\r\n${body}`,
    );
    this.#observed.answered(step, performance.now() - since, answer?.status, refusalIn(step, answer));
    return answer;
  }
}

const parse = ({ body }: RawAnswer): Body => (body.startsWith('{') ? JSON.parse(body) : undefined);

const codeIn = (answer: RawAnswer | undefined) =>
  answer ? (/"code":"(\w+)"/.exec(answer.body)?.[1] ?? `http_${answer.status}`) : 'no_answer';

/** A newcomer who is told that they have no place yet has not been refused. */
function refusalIn(step: string, answer: RawAnswer | undefined): string | undefined {
  return answer && (answer.status < 400 || (step === 'my room' && answer.status === 404)) ? undefined : codeIn(answer);
}
