import { randomUUID } from 'node:crypto';
import type { FastifyRequest } from 'fastify';
import { messageOf } from '../runtime/errors.ts';
import { type Api, hasKey } from './api.ts';
import type { Services } from './services.ts';

const MAX_LINES = 200;
const MAX_LINE_LENGTH = 4000;
const MAX_NAME_LENGTH = 60;

const noted = new WeakMap<FastifyRequest, string[] | 'nothing'>();

/** Says what a request changed, in place of its body. A preview or a rehearsal's step is `nothing`. */
export function noteChanges(request: FastifyRequest, changes: string[] | 'nothing'): void {
  noted.set(request, changes);
}

/** Logs each change that these routes make, and stores those made with the admin key. */
export function logActions(api: Api, { ledgers: { ledger }, secrets, addressOf, clock }: Services): void {
  api.addHook('onSend', async (request, reply) => {
    const { method, url, body, headers, log } = request;
    const changes = noted.get(request) ?? (Object.keys(body ?? {}).length > 0 ? [JSON.stringify(body)] : []);
    if (method === 'GET' || method === 'HEAD' || reply.statusCode >= 300 || changes === 'nothing') return;
    const line = `${method} ${url.split('?')[0]}`;
    log.info({ request: line }, 'A change was made.');
    if (!hasKey(request, secrets.adminKey)) return;

    const lines = changes.slice(0, MAX_LINES).map((change) => change.slice(0, MAX_LINE_LENGTH));
    if (changes.length > MAX_LINES) lines.push(`… +${changes.length - MAX_LINES}`);
    const name = new URLSearchParams(`name=${headers['flashgate-operator'] ?? ''}`).get('name') ?? '';
    await ledger
      .logAction({
        at: clock(),
        id: randomUUID(),
        operator: [...name].slice(0, MAX_NAME_LENGTH).join(''),
        address: addressOf(request.raw),
        action: JSON.stringify({ request: line, changes: lines }),
      })
      // The change stands, so its caller must hear that it does.
      .catch((error) => log.warn({ cause: messageOf(error) }, 'That change is missing from the action log.'));
  });
}
