import Type from 'typebox';
import { ACTIONS_PER_PAGE } from '../../ledger/actions.ts';
import { ActionView, LiveSale, LiveView } from '../../sale/admin-views.ts';
import { freeUnits, stateOf } from '../../sale/sale.ts';
import { Strict, Time } from '../../sale/schema.ts';
import { formatTime, parseTime } from '../../sale/time.ts';
import type { Api } from '../api.ts';
import { findSale, SaleParams } from '../lookups.ts';
import type { Services } from '../services.ts';

export function monitoringRoutes(api: Api, { live, catalog, desk, rooms, ledgers, clock }: Services): void {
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
      const items = (await desk.stock(sale)).items.map((counts) => {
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

  api.get(
    '/v1/admin/actions',
    {
      schema: {
        summary: `What was changed with the admin key: the latest ${ACTIONS_PER_PAGE}.`,
        querystring: Strict({ before: Type.Optional(Time) }),
        response: { 200: Type.Object({ actions: Type.Array(ActionView) }) },
      },
    },
    async ({ query }) => {
      const rows = await ledgers.bulk.listActions(
        query.before ? parseTime('before', query.before) : Number.MAX_SAFE_INTEGER,
      );
      return {
        actions: rows.map(({ at, operator, address, action }) => ({
          at: formatTime(at),
          operator,
          address,
          ...JSON.parse(action),
        })),
      };
    },
  );
}
