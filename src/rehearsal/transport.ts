import * as http from 'node:http';
import * as https from 'node:https';
import type { Observations } from './observations.ts';

const MAX_CONNECTIONS = 500;
const TIMEOUT_MS = 20_000;

/** The last word of a buyer's route names its step; the one route that ends in an id is the wait for a result. */
const stepOf = (url: string) => /\/(status|room|challenge|passes|orders)$/.exec(url)?.[1] ?? 'result';

/**
 * Provides as much of `fetch` as the client uses, on node:http, which sends several times as many requests from one
 * core.
 */
export class Transport {
  readonly #transport: typeof http | typeof https;
  readonly #agent: http.Agent;
  readonly #observed: Observations;

  constructor(url: string, observed: Observations) {
    this.#transport = url.startsWith('https:') ? https : http;
    this.#agent = new this.#transport.Agent({
      keepAlive: true,
      maxSockets: MAX_CONNECTIONS,
      maxFreeSockets: MAX_CONNECTIONS,
    });
    this.#observed = observed;
  }

  /** A request is timed from when it was due, so that a late sender does not hide a slow server. */
  fetchFrom(address: string, firstDueAt: number): typeof fetch {
    let dueAt: number | undefined = firstDueAt;
    return async (input, init) => {
      const url = String(input);
      const since = Math.min(dueAt ?? Infinity, performance.now());
      dueAt = undefined;
      const step = stepOf(url);
      const answer = await this.#send(url, init ?? {}, address).catch(() => undefined);
      const refusal = !answer
        ? 'no_answer'
        : answer.status < 400
          ? undefined
          : (answer.body?.code ?? `http_${answer.status}`);
      this.#observed.answered(step, performance.now() - since, refusal);
      if (step === 'orders' && answer?.body?.id) this.#observed.orderIds.add(answer.body.id);
      if (step === 'orders' && (answer?.status ?? 500) >= 500) this.#observed.uncertainPurchases++;
      if (!answer) throw new Error('No answer.');
      const { status, body, retryAfter } = answer;
      const json = async () => body ?? Promise.reject(new Error('Not JSON.'));
      return { ok: !refusal, status, json, headers: { get: () => retryAfter } } as unknown as Response;
    };
  }

  close(): void {
    this.#agent.destroy();
  }

  async #send(url: string, { method, headers, body }: RequestInit, address: string) {
    const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
      const all = { ...(headers as Record<string, string>), 'flashgate-simulated-address': address };
      const request = this.#transport.request(
        url,
        { method, headers: all, agent: this.#agent, timeout: TIMEOUT_MS },
        resolve,
      );
      request
        .on('timeout', () => request.destroy())
        .on('error', reject)
        .end(body);
    });
    let text = '';
    for await (const chunk of response.setEncoding('utf8')) text += chunk;
    const isJson = response.headers['content-type']?.includes('json');
    return {
      status: response.statusCode ?? 0,
      retryAfter: response.headers['retry-after'],
      body: isJson ? (JSON.parse(text) as { id?: string; code?: string }) : undefined,
    };
  }
}
