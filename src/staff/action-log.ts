import type { IncomingMessage } from 'node:http';
import type { FastifyRequest } from 'fastify';
import { type Chance, newId } from '../platform/chance.ts';
import type { Clock } from '../platform/clock.ts';
import { messageOf } from '../platform/errors.ts';
import type { Api } from '../platform/http/api.ts';
import { callerOf } from './behind-roles.ts';
import type { StaffQueries } from './queries.ts';

const MAX_LINES = 200;
const MAX_LINE_LENGTH = 4000;

const noted = new WeakMap<FastifyRequest, string[] | 'nothing'>();

/**
 * Says what a request changed. Only what a route notes here is logged, never its body, which may hold a password.
 * A read is logged only if its route calls this. A preview, or a step of a rehearsal, notes `nothing` and is not logged at all.
 */
export function noteChanges(request: FastifyRequest, changes: string[] | 'nothing'): void {
  noted.set(request, changes);
}

export interface ActionLogParts {
  queries: StaffQueries;
  addressOf(request: IncomingMessage): string;
  clock: Clock;
  chance: Chance;
}

/** Logs each change that these routes make, and stores all but the shop's own. */
export function logActions(api: Api, { queries, addressOf, clock, chance }: ActionLogParts): void {
  api.addHook('onSend', async (request, reply) => {
    const { method, url, log } = request;
    const changes = noted.get(request) ?? [];
    if (
      (method === 'GET' && !noted.has(request)) ||
      method === 'HEAD' ||
      reply.statusCode >= 300 ||
      changes === 'nothing'
    )
      return;
    const pattern = request.routeOptions.url ?? '';
    // An erasure must not write the buyer's id back.
    const line = `${method} ${pattern.startsWith('/v1/admin/buyers/') ? '/v1/admin/buyers/{buyer}' : url.split('?')[0]}`;
    // The route's pattern is logged in place of the URL, which may name a buyer.
    log.info({ request: `${method} ${pattern}` }, method === 'GET' ? 'A file was downloaded.' : 'A change was made.');
    const { name, role, via } = callerOf(request);
    if (role === 'shop') return;

    const lines = changes.slice(0, MAX_LINES).map((change) => change.slice(0, MAX_LINE_LENGTH));
    if (changes.length > MAX_LINES) lines.push(`… +${changes.length - MAX_LINES}`);
    await queries
      .logAction({
        at: clock.now(),
        id: newId(chance),
        operator: name,
        address: addressOf(request.raw),
        action: JSON.stringify({ request: line, changes: lines, via }),
      })
      // The change stands, so its caller must hear that it does.
      .catch((error) => log.warn({ cause: messageOf(error) }, 'That change is missing from the action log.'));
  });
}
