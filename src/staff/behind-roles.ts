import type { FastifyRequest } from 'fastify';
import { Refused, refuse } from '../contract/refusals.ts';
import type { Role } from '../contract/roles.ts';
import { hasRole } from '../contract/roles.ts';
import type { Caller } from '../contract/staff.ts';
import { invariant } from '../platform/errors.ts';
import type { Api } from '../platform/http/api.ts';
import type { Callers, FixedKeys } from './callers.ts';

declare module 'fastify' {
  interface FastifySchema {
    /** The least role that may call the route. The OpenAPI document shows it. */
    'x-role'?: Role;
  }
}

const callersOfRequests = new WeakMap<FastifyRequest, Caller>();

export interface Guarded {
  tag: string;
  callers: Callers;
  /** These keys of the environment open the routes, besides staff and named keys. */
  keys: FixedKeys;
  /** Without this, each route must state its own. */
  role?: Role;
}

/** Adds routes that each need a role. The caller is checked before the body is read. */
export function behindRoles(api: Api, { tag, callers, keys, role }: Guarded, addRoutes: (api: Api) => void): void {
  const security = Object.keys(keys).map((name) => ({ [name]: [] }));
  api.register(async (scope) => {
    scope.addHook('onRoute', (route) => {
      route.schema = { tags: [tag], security, 'x-role': role, ...route.schema };
      invariant(route.schema['x-role'], `${route.method} ${route.url} states the role that it needs`);
    });
    scope.addHook('onRequest', async (request) => {
      const needed = request.routeOptions.schema?.['x-role'] as Role;
      const caller = await callers.identify(request.raw, keys, needed === 'viewer');
      if (!caller)
        throw new Refused(refuse('unauthenticated', `Send the ${tag} key as "Authorization: Bearer <key>".`));
      if (caller.secondFactor === 'missing')
        throw new Refused(refuse('second_factor_required', 'Set up your second factor first.'));
      if (!hasRole(caller.role, needed)) throw new Refused(refuse('forbidden', `This needs the role ${needed}.`));
      callersOfRequests.set(request, caller);
    });
    addRoutes(scope);
  });
}

export function callerOf(request: FastifyRequest): Caller {
  const caller = callersOfRequests.get(request);
  invariant(caller, 'the route is behind a role');
  return caller;
}
