import type { IncomingMessage } from 'node:http';
import type { FastifyRequest } from 'fastify';
import type { Attempt, Door, Visitor } from '../../admission/attempt.ts';
import { invariant } from '../../runtime/errors.ts';
import { orThrow } from '../../sale/refusals.ts';
import type { Item, Sale } from '../../sale/sale.ts';
import { bearerOf } from '../request.ts';
import type { Services } from '../services.ts';

export const AS_BUYER = { tags: ['buyer'], security: [{ buyerToken: [] }] };

export function attemptAt<OfSale extends Sale | undefined, OfItem extends Item | undefined>(
  { clock }: Services,
  request: IncomingMessage,
  door: Door,
  sale: OfSale,
  item: OfItem,
): Attempt & { sale: OfSale; item: OfItem } {
  return { door, sale, item, credential: bearerOf(request), now: clock(), visitor: undefined };
}

/** The buyer behind a request, once every guard has let them through. Throws the refusal otherwise. */
export async function admit(services: Services, request: FastifyRequest, door: Door, sale?: Sale): Promise<Visitor> {
  const attempt = attemptAt(services, request.raw, door, sale, undefined);
  orThrow(await services.admission.admit(attempt));
  invariant(attempt.visitor, 'an admitted buyer is known');
  return attempt.visitor;
}
