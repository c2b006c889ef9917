import { onOutage } from '../../runtime/errors.ts';
import { logActions } from '../action-log.ts';
import { type Api, behindKeys } from '../api.ts';
import type { Services } from '../services.ts';
import { deadLetterRoutes } from './dead-letters.ts';
import { deliveryRoutes } from './deliveries.ts';
import { fileRoutes } from './files.ts';
import { listRoutes } from './lists.ts';
import { monitoringRoutes } from './monitoring.ts';
import { orderRoutes } from './orders.ts';
import { rehearsalRoutes } from './rehearsal.ts';
import { saleRoutes } from './sales.ts';
import { trafficRoutes } from './traffic.ts';

export function adminRoutes(root: Api, services: Services): void {
  behindKeys(root, 'admin', { adminKey: services.secrets.adminKey }, (api) => {
    logActions(api, services);
    // A heartbeat before an edit notices a restore that would make the edit look old to the caches.
    // One after it makes sure that a later restore is noticed, however soon it comes.
    api.addHook('preHandler', async ({ method }) => {
      if (method !== 'GET') await services.membership.beat();
    });
    api.addHook('onSend', async ({ method }) => {
      if (method !== 'GET') await services.membership.beat().catch(onOutage(undefined));
    });
    saleRoutes(api, services);
    orderRoutes(api, services);
    fileRoutes(api, services);
    monitoringRoutes(api, services);
    rehearsalRoutes(api, services);
    trafficRoutes(api, services);
    listRoutes(api, services);
    deadLetterRoutes(api, services);
    deliveryRoutes(api, services);
  });
}
