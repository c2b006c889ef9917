import Type, { type Static } from 'typebox';
import { type FoundOrder, OrderPage } from '../../contract/admin-views.ts';
import { asksForDetails } from '../../contract/details-form.ts';
import { Digits, Shaped, Strict, Typed } from '../../contract/schema.ts';
import { SeriesId } from '../../contract/series.ts';
import { tidyText } from '../../contract/typed-text.ts';
import type { Api } from '../../platform/http/api.ts';
import type { Catalog } from '../../sales/catalog.ts';
import { findSaleOrDraft, SaleParams } from '../../sales/find-sale.ts';
import { emailOf } from '../email.ts';
import { FilterQuery, filterOf } from '../find-orders.ts';
import { linesOf, viewOrder } from '../order.ts';
import type { OrderQueries } from '../queries.ts';

const ORDERS_PER_PAGE = 50;
const NEXT = "The previous page's `next`.";
const Search = Strict({
  q: Type.Optional(
    Typed(200, "An order's number, any part of its id, its buyer or a reference, or words from its details."),
  ),
  ...FilterQuery.properties,
});

/** Gives the ids of the sales that real buyers may have ordered in, the last to close first. */
export async function salesWithOrders(queries: OrderQueries, series: string | undefined): Promise<string[]> {
  const sales = (await queries.listSales(Number.MIN_SAFE_INTEGER, { series })).filter(
    ({ rehearsal, draft }) => !rehearsal && !draft,
  );
  return sales.sort((a, b) => b.closesAt - a.closesAt || a.id.localeCompare(b.id)).map(({ id }) => id);
}

export function searchRoutes(api: Api, catalog: Catalog, queries: OrderQueries): void {
  async function searchSale(saleId: string, query: Static<typeof Search>, before: string | undefined, limit: number) {
    const beforeSeq = Number(before ?? Number.MAX_SAFE_INTEGER);
    const orders = await queries.searchOrders(saleId, {
      ...filterOf(query),
      text: query.q && tidyText(query.q),
      beforeSeq,
      limit,
    });
    if (orders.length === 0) return { found: [], next: undefined };
    const [sale, details] = await Promise.all([findSaleOrDraft(catalog, saleId), queries.readDetails(saleId, orders)]);
    const found = orders.map(
      (order, index): FoundOrder => ({
        ...viewOrder(sale, order),
        details: details[index] ?? undefined,
        email: emailOf(order, details[index]),
        saleName: sale.name,
        asksForDetails: asksForDetails(sale),
        timeZone: sale.timeZone,
        pictures: linesOf(order).map(({ item }) => sale.items[item]?.imageUrl ?? sale.imageUrl ?? null),
      }),
    );
    return { found, next: orders[limit - 1]?.seq.toString() };
  }

  api.get(
    '/v1/admin/sales/:sale/orders',
    {
      schema: {
        'x-role': 'support',
        summary: "Search a sale's orders, the latest first.",
        params: SaleParams,
        querystring: Strict({ ...Search.properties, before: Type.Optional(Digits(NEXT)) }),
        response: { 200: OrderPage },
      },
    },
    async ({ params, query }) => {
      const { id } = await findSaleOrDraft(catalog, params.sale);
      const { found, next } = await searchSale(id, query, query.before, ORDERS_PER_PAGE);
      return { orders: found, next };
    },
  );

  api.get(
    '/v1/admin/orders',
    {
      schema: {
        'x-role': 'support',
        summary: 'Search the orders of all sales, sale by sale, the latest first.',
        querystring: Strict({
          ...Search.properties,
          series: Type.Optional(SeriesId),
          before: Type.Optional(Shaped('^[\\w.-]{1,64}:\\d{1,15}$', "a page's next", NEXT)),
        }),
        response: { 200: OrderPage },
      },
    },
    async ({ query }) => {
      const [firstSale, before] = query.before?.split(':') ?? [];
      const saleIds = await salesWithOrders(queries, query.series);
      const orders: FoundOrder[] = [];
      for (const id of saleIds.slice(firstSale ? saleIds.indexOf(firstSale) : 0)) {
        const { found, next } = await searchSale(
          id,
          query,
          id === firstSale ? before : undefined,
          ORDERS_PER_PAGE - orders.length,
        );
        orders.push(...found);
        if (next) return { orders, next: `${id}:${next}` };
      }
      return { orders };
    },
  );
}
