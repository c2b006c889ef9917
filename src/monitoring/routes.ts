import { LiveSale, LiveView } from '../contract/admin-views.ts';
import { hasLine } from '../contract/entry-kinds.ts';
import type { PublicRoom } from '../line/public-room.ts';
import type { OrderPlacer } from '../orders/placer.ts';
import type { Clock } from '../platform/clock.ts';
import { onOutage } from '../platform/errors.ts';
import type { Api } from '../platform/http/api.ts';
import type { Catalog } from '../sales/catalog.ts';
import { findSaleOrDraft, SaleParams } from '../sales/find-sale.ts';
import { freeUnits, stateOf } from '../sales/sale.ts';
import type { LiveTraffic } from './live-traffic.ts';

export interface MonitoringRouteParts {
  live: LiveTraffic;
  catalog: Catalog;
  placer: OrderPlacer;
  publicRoom: PublicRoom;
  clock: Clock;
}

export function monitoringRoutes(api: Api, { live, catalog, placer, publicRoom, clock }: MonitoringRouteParts): void {
  api.get(
    '/v1/admin/live',
    { schema: { 'x-role': 'viewer', summary: 'Traffic and alerts over all nodes.', response: { 200: LiveView } } },
    () => live.read(),
  );

  api.get(
    '/v1/admin/sales/:sale/live',
    {
      schema: {
        'x-role': 'viewer',
        summary: "A sale's counters and room. Cheap, unlike the audit.",
        params: SaleParams,
        response: { 200: LiveSale },
      },
    },
    async ({ params }) => {
      const sale = await findSaleOrDraft(catalog, params.sale);
      const hasRoom = hasLine(sale);
      const claims = hasRoom ? await publicRoom.claims(sale).catch(onOutage(undefined)) : undefined;
      const items = (await placer.stock(sale)).items
        .filter(({ item }) => !sale.items[item]?.isRemoved)
        .map((counts) => {
          const { item, ...units } = counts;
          const inLine = claims && { setAside: claims.setAside[item] ?? 0, wanted: claims.wanted[item] ?? 0 };
          return { sku: sale.items[item]?.sku ?? '', ...units, free: freeUnits(counts), ...inLine };
        });
      return {
        state: stateOf(sale, clock.now()),
        items,
        traffic: await live.readSale(sale.id),
        room: hasRoom ? await publicRoom.status(sale) : undefined,
      };
    },
  );
}
