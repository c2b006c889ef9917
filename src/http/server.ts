import { createServer, type RequestListener, STATUS_CODES } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import Fastify, { type FastifyBaseLogger, type FastifyReply, type FastifyRequest, LogController } from 'fastify';
import type { TSchema } from 'typebox';
import { codeOf } from '../runtime/errors.ts';
import { type Refusal, refuse } from '../sale/refusals.ts';
import { checker, Strict } from '../sale/schema.ts';
import { adminRoutes } from './admin/routes.ts';
import { problem, type RefusalFor, refusalsFor, send } from './answers.ts';
import type { Api } from './api.ts';
import { buyerRoutes } from './buyer/routes.ts';
import { cors } from './cors.ts';
import { dispatcher } from './crowd/dispatch.ts';
import { pageRoutes } from './crowd/pages.ts';
import { publicReads } from './crowd/public-reads.ts';
import { purchaseRoute } from './crowd/purchase.ts';
import { Incoming } from './incoming.ts';
import { LISTENERS, listen } from './listen.ts';
import { Newcomers } from './newcomers.ts';
import { describeRoutes } from './openapi.ts';
import { processRoutes } from './process.ts';
import { readJson, requestIdOf, SLOW_CLIENT_MS, SMALL_BODY_BYTES } from './request.ts';
import type { Services } from './services.ts';
import { shopRoutes } from './shop.ts';

/** Longer than the idle time-out of common proxies, so that they close a connection first. */
const KEEP_ALIVE_MS = 75_000;
const UPLOAD_DEADLINE_MS = 600_000;
const DRAIN_DEADLINE_MS = 15_000;

export interface HttpServer {
  port: number;
  /** Stops listening and finishes what is in flight. */
  close(): Promise<void>;
}

export async function startServer(services: Services): Promise<HttpServer> {
  const { config, log, meters, clock, pressure } = services;
  const refusalFor = refusalsFor(log);
  const sells = config.role !== 'worker';
  const crowdRoutes = sells ? [purchaseRoute(services), ...publicReads(services), ...pageRoutes(services)] : [];
  const [answerPreflight, answerCrowd] = [cors(config.corsOrigins), dispatcher(crowdRoutes, refusalFor, meters)];
  const newcomers = new Newcomers(LISTENERS);
  let isDraining = false;

  const api = createApi(services, refusalFor, (toFastify) => {
    return function serve(request, response): void {
      pressure.betweenRequests(clock());
      if (isDraining) response.shouldKeepAlive = false;
      if (newcomers.goBefore(request)) newcomers.wait(request, () => serve(request, response));
      else if (!answerPreflight(request, response) && !answerCrowd(request, response)) toFastify(request, response);
    };
  });
  if (sells) {
    await describeRoutes(api, crowdRoutes);
    buyerRoutes(api, services);
    shopRoutes(api, services);
    adminRoutes(api, services);
  }
  processRoutes(api, services);
  await api.ready();

  const { server } = api;
  const stopListening = await listen(server, config.host, config.port);
  // After the limit on connections, so that nothing is read from one that it turns away.
  server.on('connection', (socket) => newcomers.welcome(socket));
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

function createApi(
  { config, log, meters }: Services,
  refusalFor: RefusalFor,
  front: (next: RequestListener) => RequestListener<typeof Incoming>,
): Api {
  const count = ({ request: { routeOptions }, elapsedTime }: FastifyReply, outcome: string) => {
    const { method, url } = routeOptions;
    const meter = meters.route(url ? `${method} ${url.replace(/:(\w+)/g, '{$1}')}` : 'other');
    meter.count(outcome);
    meter.time(elapsedTime);
  };
  const refuseWith = (reply: FastifyReply, refusal: Refusal) => {
    count(reply, refusal.code);
    send(reply.hijack().raw, problem(refusal));
  };
  const onError = (error: Error & { statusCode?: number }, { raw }: FastifyRequest, reply: FastifyReply) => {
    const isClientFault = codeOf(error).startsWith('FST_') && (error.statusCode ?? 500) < 500;
    refuseWith(reply, isClientFault ? refuse('invalid_request', error.message.slice(0, 200)) : refusalFor(error, raw));
  };
  const api = Fastify({
    loggerInstance: log as FastifyBaseLogger,
    genReqId: requestIdOf,
    logController: new LogController({ disableRequestLogging: true, requestIdLogLabel: 'requestId' }),
    bodyLimit: SMALL_BODY_BYTES,
    routerOptions: { maxParamLength: 2000 },
    frameworkErrors: onError,
    clientErrorHandler: refuseBrokenRequest,
    serverFactory(toFastify) {
      const timeouts = {
        headersTimeout: SLOW_CLIENT_MS,
        requestTimeout: UPLOAD_DEADLINE_MS,
        keepAliveTimeout: KEEP_ALIVE_MS,
      };
      return createServer(
        { ...timeouts, connectionsCheckingInterval: 2000, IncomingMessage: Incoming },
        front(toFastify),
      );
    },
  });
  api.removeAllContentTypeParsers();
  api.addContentTypeParser('*', (request: FastifyRequest) =>
    readJson(request.raw as Incoming, request.routeOptions.bodyLimit),
  );
  api.setValidatorCompiler(({ schema, httpPart }) => {
    const check = checker(schema as TSchema, `The ${httpPart}`);
    return (value) => {
      try {
        return { value: check(value ?? {}) };
      } catch (error) {
        return { error: error as Error };
      }
    };
  });
  api.addHook('preValidation', async (request) => refuseUndeclaredFields(request));
  api.setSerializerCompiler(() => JSON.stringify);
  api.setErrorHandler(onError);
  const noRoute = config.role === 'worker' ? 'This node is a worker. Ask an API node.' : 'There is no such route.';
  api.setNotFoundHandler((_request, reply) => refuseWith(reply, refuse('not_found', noRoute)));
  api.addHook('onResponse', (_request, reply, done) => {
    if (reply.statusCode < 400) count(reply, 'ok');
    done();
  });
  api.addHook('onRequest', (request, reply, done) => {
    reply.header('cache-control', 'no-store').header('x-request-id', request.id);
    done();
  });
  return api;
}

const checkNoFields = checker(Strict({}));

/** A field that a route ignored would let its caller believe that it counted. Public reads may carry cache-busters. */
function refuseUndeclaredFields({ routeOptions: { schema }, method, body, query }: FastifyRequest): void {
  if (!schema) return;
  if (!schema.body) checkNoFields(body ?? {});
  const isPublicRead = (method === 'GET' || method === 'HEAD') && !schema.security;
  if (!schema.querystring && !isPublicRead) checkNoFields(query);
}

/** For what never became a request: there is only the socket to write to. */
function refuseBrokenRequest(error: Error, socket: Duplex): void {
  const refusals: Record<string, Refusal> = {
    ERR_HTTP_REQUEST_TIMEOUT: refuse('too_slow'),
    HPE_HEADER_OVERFLOW: refuse('too_large', 'The headers are too large.'),
  };
  const { status, headers, body } = problem(
    refusals[codeOf(error)] ?? refuse('invalid_request', 'This is not valid HTTP.'),
  );
  const head = headers.map((text, index) => (index % 2 ? `${text}\r\n` : `${text}: `)).join('');
  if (socket.writable) socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${head}\r\n${body}`);
  socket.destroy();
}
