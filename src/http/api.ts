import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import type { TypeBoxTypeProvider } from '@fastify/type-provider-typebox';
import type { FastifyBaseLogger, FastifyInstance, FastifyRequest } from 'fastify';
import { sameSecret } from '../runtime/secrets.ts';
import { Refused, refuse } from '../sale/refusals.ts';
import { bearerOf } from './request.ts';

export type Api = FastifyInstance<Server, IncomingMessage, ServerResponse, FastifyBaseLogger, TypeBoxTypeProvider>;

/** Adds routes that only the holders of `keys` may call. The key is checked before the body is read. */
export function behindKeys(api: Api, tag: string, keys: Record<string, string>, addRoutes: (api: Api) => void): void {
  const security = Object.keys(keys).map((name) => ({ [name]: [] }));
  api.register(async (scope) => {
    scope.addHook('onRoute', (route) => {
      route.schema = { tags: [tag], security, ...route.schema };
    });
    scope.addHook('onRequest', async (request) => {
      if (Object.values(keys).some((key) => hasKey(request, key))) return;
      throw new Refused(refuse('unauthenticated', `Send the ${tag} key as "Authorization: Bearer <key>".`));
    });
    addRoutes(scope);
  });
}

export function hasKey(request: FastifyRequest, key: string): boolean {
  return sameSecret(bearerOf(request.raw) ?? '', key);
}
