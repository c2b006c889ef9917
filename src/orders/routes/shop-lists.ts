import { Type } from 'typebox';
import { SaleId } from '../../contract/sale-document.ts';
import { BuyerId, Digits, Strict } from '../../contract/schema.ts';
import { OrderChanges, OrderView } from '../../contract/views.ts';
import type { Api } from '../../platform/http/api.ts';
import type { Catalog } from '../../sales/catalog.ts';
import { findSale, SaleParams } from '../../sales/find-sale.ts';
import { viewOrder } from '../order.ts';
import type { OrderQueries } from '../queries.ts';
import { MAX_ORDERS_LISTED } from '../sql/list-orders.ts';

export function shopListRoutes(api: Api, catalog: Catalog, bulkQueries: OrderQueries): void {
  api.get(
    '/v1/shop/orders',
    {
      schema: {
        summary: `A buyer's orders in every sale or in one: the latest ${MAX_ORDERS_LISTED}.`,
        querystring: Strict({ buyer: BuyerId, sale: Type.Optional(SaleId) }),
        response: { 200: Type.Object({ orders: Type.Array(OrderView) }) },
      },
    },
    async ({ query }) => {
      const orders: OrderView[] = [];
      for (const { saleId, order } of await bulkQueries.ordersOfBuyerAnywhere(query.buyer, query.sale ?? null)) {
        orders.push(viewOrder(await findSale(catalog, saleId), order));
      }
      return { orders };
    },
  );

  api.get(
    '/v1/shop/sales/:sale/changes',
    {
      schema: {
        summary: 'The orders that were made or changed since a point, for catching up.',
        params: SaleParams,
        querystring: Strict({
          after: Type.Optional(Digits("An earlier answer's `next`. Leave it out to get every order.")),
        }),
        response: { 200: OrderChanges },
      },
    },
    async ({ params, query }) => {
      const sale = await findSale(catalog, params.sale);
      const { orders, next, hasMore } = await bulkQueries.ordersChangedAfter(sale.id, Number(query.after ?? 0));
      return { orders: orders.map((order) => viewOrder(sale, order)), next: String(next), hasMore };
    },
  );
}
