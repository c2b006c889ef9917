import type { AddressInfo } from 'node:net';
import type { Log } from '../log.ts';
import type { Metrics } from '../metrics.ts';
import { refusalsFor } from './answers.ts';
import type { Api } from './api.ts';
import { betweenRequests } from './between-requests.ts';
import { type CorsPolicy, withCors } from './cors.ts';
import { dispatcher } from './dispatch.ts';
import type { FastRoute } from './fast-route.ts';
import { createApi } from './fastify.ts';
import type { LoadShedder } from './load-shedder.ts';
import { SLOW_CLIENT_MS } from './request.ts';
import { createTunedServer, type Tuning } from './tuning/index.ts';

/** This is longer than the idle time-out of common proxies, so that they close a connection first. */
const KEEP_ALIVE_MS = 75_000;
const UPLOAD_DEADLINE_MS = 600_000;
const DRAIN_DEADLINE_MS = 15_000;
const SERVER_OPTIONS = {
  // This is more than nginx passes on. A site's proxy could take a connection that is cut for an outage, and let its request in.
  maxHeaderSize: 65_536,
  headersTimeout: SLOW_CLIENT_MS,
  requestTimeout: UPLOAD_DEADLINE_MS,
  keepAliveTimeout: KEEP_ALIVE_MS,
  connectionsCheckingInterval: 2000,
};

export interface HttpServerParts extends Tuning {
  host: string;
  port: number;
  cors: CorsPolicy;
  /** These are tried first. Every other request goes to Fastify. */
  fastRoutes: FastRoute[];
  addRoutes(api: Api): Promise<void>;
  /** The answer to a request for which there is no route. */
  noRouteMessage: string;
  /** Settles the calls that the stores have answered. Otherwise they would wait until every ready request had been read. */
  takeReplies(): void;
  requestsBetweenReplies: number;
  shedder: Pick<LoadShedder, 'onRequest'>;
  /** Hears of each request that a store or a bug has failed. */
  onFailure(error: unknown): void;
  log: Log;
  metrics: Metrics;
}

export interface HttpServer {
  port: number;
  /** Stops listening and finishes what is in flight. */
  close(): Promise<void>;
}

export async function startHttpServer(parts: HttpServerParts): Promise<HttpServer> {
  const refusalFor = refusalsFor(parts.log, parts.onFailure);
  const answerFast = dispatcher(parts.fastRoutes, refusalFor, parts.metrics);
  const route = withCors(parts.cors, (request, response) => {
    if (!answerFast(request, response)) api.routing(request, response);
  });
  let isDraining = false;
  const takeRepliesIfDue = betweenRequests(parts.requestsBetweenReplies, parts.takeReplies);
  const { server, listen } = createTunedServer(SERVER_OPTIONS, parts, (request, response) => {
    parts.shedder.onRequest();
    takeRepliesIfDue();
    if (isDraining) response.setHeader('connection', 'close');
    route(request, response);
  });
  const api = createApi(server, parts, refusalFor);
  await parts.addRoutes(api);
  await api.ready();

  const stopListening = await listen(parts.host, parts.port);
  return {
    port: (server.address() as AddressInfo).port,
    async close() {
      isDraining = true;
      const sweep = setInterval(() => server.closeIdleConnections(), 100);
      const deadline = setTimeout(() => server.closeAllConnections(), DRAIN_DEADLINE_MS);
      await stopListening();
      clearInterval(sweep);
      clearTimeout(deadline);
    },
  };
}
