import Type from 'typebox';
import { OrderStep, Takings } from '../../contract/admin-views.ts';
import { formatMoney } from '../../contract/money.ts';
import { formatTime } from '../../contract/time.ts';
import { AuditView } from '../../contract/views.ts';
import type { Api } from '../../platform/http/api.ts';
import type { Catalog } from '../../sales/catalog.ts';
import { findSaleOrDraft, SaleParams } from '../../sales/find-sale.ts';
import type { Audit } from '../audit.ts';
import type { OrderQueries } from '../queries.ts';
import { locateOrder, ORDER_NOT_FOUND, OrderParams } from './locate-order.ts';

export interface OperatorOrderParts {
  catalog: Catalog;
  bulkQueries: OrderQueries;
  audit: Audit;
}

export function operatorOrderRoutes(api: Api, { catalog, bulkQueries, audit }: OperatorOrderParts): void {
  api.get(
    '/v1/admin/sales/:sale/takings',
    {
      schema: {
        'x-role': 'viewer',
        summary: "Count a sale's orders, and add up the money that it has kept.",
        params: SaleParams,
        response: { 200: Takings },
      },
    },
    async ({ params }) => {
      const { id, currency, decimals } = await findSaleOrDraft(catalog, params.sale);
      const { kept, ...counts } = await bulkQueries.readTakings(id, { currency, decimals });
      return { ...counts, revenue: formatMoney(BigInt(kept), decimals), currency };
    },
  );

  api.get(
    '/v1/admin/orders/:id/history',
    {
      schema: {
        'x-role': 'support',
        summary: 'Each version of an order.',
        params: OrderParams,
        response: { 200: Type.Object({ history: Type.Array(OrderStep) }) },
      },
    },
    async ({ params }) => {
      const { sale, tags } = await locateOrder(catalog, params.id);
      const [orders] = await bulkQueries.ordersOfBuyers(sale.id, [tags.buyerTag]);
      const order = orders?.find(({ orderTag }) => orderTag === tags.orderTag);
      if (!order) throw ORDER_NOT_FOUND;
      const first = {
        version: 1,
        state: order.state === 'rejected' ? order.state : ('held' as const),
        actor: 'buyer' as const,
        at: order.createdAt,
      };
      const steps = [first, ...(await bulkQueries.changesOfOrder(sale.id, order.seq))];
      return {
        history: steps.map(({ version, state, actor, at }) => ({ version, state, by: actor, at: formatTime(at) })),
      };
    },
  );

  api.get(
    '/v1/admin/sales/:sale/audit',
    {
      schema: {
        'x-role': 'viewer',
        summary: 'Check that counters, orders and gate agree.',
        params: SaleParams,
        response: { 200: AuditView },
      },
    },
    async (request) => audit(await findSaleOrDraft(catalog, request.params.sale)),
  );
}
