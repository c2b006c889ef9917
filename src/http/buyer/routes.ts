import Type from 'typebox';
import { orThrow } from '../../sale/refusals.ts';
import { Time } from '../../sale/schema.ts';
import { formatTime } from '../../sale/time.ts';
import type { Api } from '../api.ts';
import type { Services } from '../services.ts';
import { accountRoutes } from './accounts.ts';
import { doorRoutes } from './doors.ts';
import { orderRoutes } from './orders.ts';
import { admitAnyone } from './visit.ts';

export function buyerRoutes(api: Api, services: Services): void {
  accountRoutes(api, services);
  doorRoutes(api, services);
  orderRoutes(api, services);

  api.get(
    '/v1/time',
    { schema: { tags: ['buyer'], summary: "The server's clock.", response: { 200: Type.Object({ now: Time }) } } },
    async (_request, reply) => {
      orThrow(await admitAnyone(services, reply.raw));
      return { now: formatTime(services.clock()) };
    },
  );
}
