import Type from 'typebox';
import { ORDERS_PER_SEARCH } from '../../ledger/search-orders.ts';
import { buyerIdOfAccount } from '../../sale/account-names.ts';
import { OrderPage, OrderStep } from '../../sale/admin-views.ts';
import { ORDER_STATES, viewOrder } from '../../sale/order.ts';
import { Choice, Digits, Line, Strict } from '../../sale/schema.ts';
import { formatTime } from '../../sale/time.ts';
import type { Api } from '../api.ts';
import { findSale, locateOrder, ORDER_NOT_FOUND, OrderParams, SaleParams } from '../lookups.ts';
import type { Services } from '../services.ts';

const Search = Strict({
  q: Type.Optional(Line(200, "An order's id, a buyer, or a checkout or payment reference.")),
  state: Type.Optional(Choice(ORDER_STATES)),
  before: Type.Optional(Digits("The previous page's `next`.")),
});

export function orderRoutes(api: Api, { catalog, ledgers: { bulk } }: Services): void {
  api.get(
    '/v1/admin/sales/:sale/orders',
    {
      schema: {
        summary: 'Search orders, the latest first.',
        params: SaleParams,
        querystring: Search,
        response: { 200: OrderPage },
      },
    },
    async ({ params, query: { q, state, before } }) => {
      const sale = await findSale(catalog, params.sale);
      const orders = await bulk.searchOrders(sale.id, {
        text: q,
        account: q && buyerIdOfAccount(q),
        state,
        beforeSeq: Number(before ?? Number.MAX_SAFE_INTEGER),
      });
      return {
        orders: orders.map((order) => viewOrder(sale, order)),
        next: orders[ORDERS_PER_SEARCH - 1]?.seq.toString(),
      };
    },
  );

  api.get(
    '/v1/admin/orders/:id/history',
    {
      schema: {
        summary: 'Each version of an order.',
        params: OrderParams,
        response: { 200: Type.Object({ history: Type.Array(OrderStep) }) },
      },
    },
    async ({ params }) => {
      const { sale, tags } = await locateOrder(catalog, params.id);
      const [orders] = await bulk.ordersOfBuyers(sale.id, [tags.buyerTag]);
      const order = orders?.find(({ orderTag }) => orderTag === tags.orderTag);
      if (!order) throw ORDER_NOT_FOUND;
      const first = {
        version: 1,
        state: order.state === 'rejected' ? order.state : ('held' as const),
        actor: 'buyer' as const,
        at: order.createdAt,
      };
      const steps = [first, ...(await bulk.changesOfOrder(sale.id, order.seq))];
      return {
        history: steps.map(({ version, state, actor, at }) => ({ version, state, by: actor, at: formatTime(at) })),
      };
    },
  );
}
