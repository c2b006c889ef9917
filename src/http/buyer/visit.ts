import type { IncomingMessage, ServerResponse } from 'node:http';
import type { FastifyReply } from 'fastify';
import type { Attempt, Verdict, Visitor } from '../../admission/attempt.ts';
import { hash32 } from '../../runtime/bloom.ts';
import { invariant } from '../../runtime/errors.ts';
import { orThrow } from '../../sale/refusals.ts';
import type { Door } from '../../sale/rules.ts';
import type { Item, Sale } from '../../sale/sale.ts';
import { bearerOf } from '../request.ts';
import type { Services } from '../services.ts';

export const AS_BUYER = { tags: ['buyer'], security: [{ buyerToken: [] }] };

export function attemptAt<OfSale extends Sale | undefined, OfItem extends Item | undefined>(
  { clock, addressOf }: Services,
  response: ServerResponse,
  door: Door,
  sale: OfSale,
  item: OfItem,
): Attempt & { sale: OfSale; item: OfItem } {
  const request = response.req;
  const address = (sale?.rehearsal && door !== 'accounts' && simulatedAddress(request, sale)) || addressOf(request);
  const solution = request.headers['flashgate-challenge'] as string | undefined;
  return {
    door,
    sale,
    item,
    credential: bearerOf(request),
    solution,
    address,
    now: clock(),
    response,
    visitor: undefined,
  };
}

/** A rehearsal's crowd comes from one machine. Its addresses are kept apart from every real one. */
function simulatedAddress({ headers }: IncomingMessage, sale: Sale): string | undefined {
  const given = headers['flashgate-simulated-address'];
  return given && `${sale.id}/${hash32(String(given))}`;
}

/** The buyer behind a request, once every guard has let them through. Throws the refusal otherwise. */
export async function admit(services: Services, reply: FastifyReply, door: Door, sale?: Sale): Promise<Visitor> {
  const attempt = attemptAt(services, reply.raw, door, sale, undefined);
  orThrow(await services.admission.admit(attempt));
  invariant(attempt.visitor, 'an admitted buyer is known');
  return attempt.visitor;
}

export function admitAnyone(services: Services, response: ServerResponse, sale?: Sale): Verdict | Promise<Verdict> {
  return services.admission.admitAnyone(() => attemptAt(services, response, 'reads', sale, undefined));
}
