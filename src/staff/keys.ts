import type { FastifyRequest } from 'fastify';
import { Refused, refuse } from '../contract/refusals.ts';
import type { Api } from '../platform/http/api.ts';
import { bearerOf } from '../platform/http/request.ts';
import { sameSecret } from '../platform/secrets.ts';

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
