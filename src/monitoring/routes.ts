import { LiveSale, LiveView } from '../contract/admin-views.ts';
import type { Rooms } from '../line/rooms.ts';
import type { OrderPlacer } from '../orders/placer.ts';
import type { Clock } from '../platform/clock.ts';
import type { Api } from '../platform/http/api.ts';
import type { Catalog } from '../sales/catalog.ts';
import { findSale, SaleParams } from '../sales/find-sale.ts';
import { freeUnits, stateOf } from '../sales/sale.ts';
import type { LiveTraffic } from './live-traffic.ts';

export interface MonitoringRouteParts {
  live: LiveTraffic;
  catalog: Catalog;
  placer: OrderPlacer;
  rooms: Rooms;
  clock: Clock;
}

export function monitoringRoutes(api: Api, { live, catalog, placer, rooms, clock }: MonitoringRouteParts): void {
  api.get(
    '/v1/admin/live',
    { schema: { summary: 'Traffic and alerts over all nodes.', response: { 200: LiveView } } },
    () => live.read(),
  );

  api.get(
    '/v1/admin/sales/:sale/live',
    {
      schema: {
        summary: "A sale's counters and room. Cheap, unlike the audit.",
        params: SaleParams,
        response: { 200: LiveSale },
      },
    },
    async ({ params }) => {
      const sale = await findSale(catalog, params.sale);
      const items = (await placer.stock(sale)).items.map((counts) => {
        const { item, ...units } = counts;
        return { sku: sale.items[item]?.sku ?? '', ...units, free: freeUnits(counts) };
      });
      return {
        state: stateOf(sale, clock()),
        items,
        room: sale.entry === 'room' ? await rooms.status(sale) : undefined,
      };
    },
  );
}
