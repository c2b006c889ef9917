import type { Server } from 'node:http';
import { STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import Fastify, { type FastifyBaseLogger, type FastifyReply, type FastifyRequest, LogController } from 'fastify';
import type { TSchema } from 'typebox';
import { type Refusal, refuse } from '../../contract/refusals.ts';
import { checker, Strict } from '../../contract/schema.ts';
import { codeOf } from '../errors.ts';
import type { Log } from '../log.ts';
import type { Metrics } from '../metrics.ts';
import { problem, type RefusalFor, send } from './answers.ts';
import type { Api } from './api.ts';
import { readJson, requestIdOf, SMALL_BODY_BYTES } from './request.ts';

/** Sets Fastify up so that its bodies, checks, refusals and metrics are the same as those of the fast routes. */
export function createApi(
  server: Server,
  { log, metrics, noRouteMessage }: { log: Log; metrics: Metrics; noRouteMessage: string },
  refusalFor: RefusalFor,
): Api {
  const count = ({ request: { routeOptions, params }, elapsedTime }: FastifyReply, outcome: string) => {
    const { method, url } = routeOptions;
    const meter = metrics.route(url ? `${method} ${url.replace(/:(\w+)/g, '{$1}')}` : 'other');
    meter.count(outcome, Object.values((params ?? {}) as Record<string, string>)[0]);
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
    serverFactory: () => server,
    // With compilers of its own, Fastify does not load Ajv.
    schemaController: {
      compilersFactory: { buildValidator: () => validatorFor, buildSerializer: () => () => JSON.stringify } as never,
    },
  });
  api.removeAllContentTypeParsers();
  api.addContentTypeParser('*', (request: FastifyRequest) => readJson(request.raw, request.routeOptions.bodyLimit));
  api.addHook('preValidation', async (request) => refuseUndeclaredFields(request));
  api.setErrorHandler(onError);
  api.setNotFoundHandler((_request, reply) => refuseWith(reply, refuse('not_found', noRouteMessage)));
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

/** Answers bytes that never became a request, so there is only the socket to write to. */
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

function validatorFor({ schema, httpPart }: { schema: TSchema; httpPart: string }) {
  const check = checker(schema, `The ${httpPart}`);
  return (value: unknown) => {
    try {
      return { value: check(value ?? {}) };
    } catch (error) {
      return { error: error as Error };
    }
  };
}
