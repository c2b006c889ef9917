import Type from 'typebox';
import { EVENT_RECEIVERS } from '../../ledger/tables.ts';
import { DELIVERY_STATES, Delivery } from '../../sale/admin-views.ts';
import type { OrderEvent } from '../../sale/events.ts';
import { orThrow } from '../../sale/refusals.ts';
import { Choice, Shaped, Strict } from '../../sale/schema.ts';
import { formatTime } from '../../sale/time.ts';
import type { Api } from '../api.ts';
import type { Services } from '../services.ts';

export function deliveryRoutes(api: Api, { ledgers: { ledger, bulk }, clock }: Services): void {
  api.get(
    '/v1/admin/deliveries',
    {
      schema: {
        summary: 'The latest 100 webhook deliveries in each state.',
        querystring: Strict({ state: Type.Optional(Choice(DELIVERY_STATES)) }),
        response: { 200: Type.Object({ deliveries: Type.Array(Delivery) }) },
      },
    },
    async ({ query }) => {
      const rows = await Promise.all(
        (query.state ? [query.state] : DELIVERY_STATES).map((state) => bulk.listDeliveries(state)),
      );
      const deliveries = rows.flat().map(({ id, state, attempts, result, dueAt, body }) => {
        const { type, data }: OrderEvent = JSON.parse(body);
        return { id, type, order: data.id, state, attempts, result, at: formatTime(dueAt) };
      });
      return { deliveries };
    },
  );

  api.post(
    '/v1/admin/deliveries/replay',
    {
      schema: {
        summary: 'Send one delivery again now or, with no id, all that are retrying or failed. It ends a pause.',
        body: Strict({ id: Type.Optional(Shaped('^[\\w-]{1,64}$', 'a webhook-id')) }),
        response: { 200: Type.Object({ replayed: Type.Integer() }) },
      },
    },
    async ({ body }) => ({ replayed: await ledger.replayDeliveries(body.id ?? null, clock()) }),
  );

  api.delete(
    '/v1/admin/event-receivers/:receiver',
    {
      schema: {
        summary: 'Stop keeping events for a receiver that no node is set up for any more, and drop its unsent ones.',
        params: Type.Object({ receiver: Choice(EVENT_RECEIVERS) }),
        response: { 200: Type.Object({}) },
      },
    },
    async ({ params }) => orThrow(await ledger.forgetReceiver(params.receiver)) ?? {},
  );
}
