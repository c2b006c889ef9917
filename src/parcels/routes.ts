import { ShipmentImport } from '../contract/admin-views.ts';
import { isRefusal, orThrow } from '../contract/refusals.ts';
import { Strict } from '../contract/schema.ts';
import { OrderView, Shipment } from '../contract/views.ts';
import { cellError } from '../files/row.ts';
import { notesOn, UploadQuery, uploadOf, withFileBodies } from '../files/uploads.ts';
import { type ExportParts, ForExcel, sendCsv } from '../orders/routes/export.ts';
import { OrderParams } from '../orders/routes/locate-order.ts';
import { type SettlingParts, settleFor } from '../orders/routes/settle-for.ts';
import { type Settlement, ship } from '../orders/transitions.ts';
import type { Api } from '../platform/http/api.ts';
import { findSaleOrDraft, SaleParams } from '../sales/find-sale.ts';
import { checkUrl } from '../sales/read-document.ts';
import { noteChanges } from '../staff/action-log.ts';
import type { ShopReader } from '../storefront/look.ts';
import { parcelFile } from './parcel-file.ts';
import type { ParcelQueries } from './queries.ts';
import { type Parcel, readTrackingFile } from './tracking-file.ts';

const MAX_FILE_BYTES = 100_000_000;
const ORDERS_AT_ONCE = 200;

export interface ParcelParts extends SettlingParts, Pick<ExportParts, 'admission' | 'clock'> {
  queries: ParcelQueries;
  shop: ShopReader;
}

export function parcelRoutes(api: Api, parts: ParcelParts): void {
  const { catalog, queries, settlements, shop, clock } = parts;
  const ofOrder = { 'x-role': 'support' as const, params: OrderParams, response: { 200: OrderView } };

  api.put(
    '/v1/admin/orders/:id/shipment',
    {
      schema: {
        ...ofOrder,
        summary: 'Mark a paid order as shipped, or correct its tracking. Its buyer is told.',
        body: Shipment,
      },
    },
    (request) => {
      checkUrl('trackingUrl', request.body.trackingUrl);
      return settleFor(parts, request, () => ({ kind: 'ship', shipment: request.body }));
    },
  );

  api.delete(
    '/v1/admin/orders/:id/shipment',
    { schema: { ...ofOrder, summary: 'Take back that an order was shipped.' } },
    (request) => settleFor(parts, request, () => ({ kind: 'ship', shipment: null })),
  );

  api.get(
    '/v1/admin/sales/:sale/parcels.csv',
    {
      schema: {
        'x-role': 'support',
        summary: "A row for each paid order that has not been shipped, for a carrier's program.",
        params: SaleParams,
        querystring: Strict({ excel: ForExcel }),
      },
    },
    async ({ params, query }, reply) => {
      const sale = await findSaleOrDraft(catalog, params.sale);
      const timeZone = sale.timeZone ?? (await shop.get()).timeZone ?? 'UTC';
      return sendCsv(parts, reply, `${sale.id}-parcels`, parcelFile(queries, sale, timeZone, query.excel === 'true'));
    },
  );

  /** Gives a step for each parcel that is news. It throws for the first row whose order cannot be shipped. */
  async function stepsFor(saleId: string, parcels: [seq: number, Parcel][]): Promise<Settlement[]> {
    const orders = new Map(
      (
        await queries.readOrders(
          saleId,
          parcels.map(([seq]) => seq),
        )
      ).map((order) => [order.seq, order]),
    );
    return parcels.flatMap(([seq, { row, shipment }]): Settlement[] => {
      const order = orders.get(seq);
      const outcome = order && ship(order, shipment, clock.now());
      if (!order || isRefusal(outcome))
        throw cellError(row, 'order', order ? `the order is ${order.state}, not paid.` : 'there is no such order.');
      return outcome
        ? [{ buyerTag: order.buyerTag, orderTag: order.orderTag, kind: 'ship', shipment, actor: 'operator' }]
        : [];
    });
  }

  withFileBodies(api, (files) => {
    const schema = {
      'x-role': 'support' as const,
      summary: 'Mark orders as shipped from a CSV or .xlsx file with the columns order and trackingNumber.',
      params: SaleParams,
      querystring: UploadQuery,
      response: { 200: ShipmentImport },
    };
    files.post('/v1/admin/sales/:sale/shipments.csv', { schema }, async (request) => {
      const sale = await findSaleOrDraft(catalog, request.params.sale);
      const { parcels, reading } = await readTrackingFile(uploadOf(request, MAX_FILE_BYTES), sale);
      const [all, batches] = [[...parcels], [] as Settlement[][]];
      for (let from = 0; from < all.length; from += ORDERS_AT_ONCE)
        batches.push(await stepsFor(sale.id, all.slice(from, from + ORDERS_AT_ONCE)));
      const shipped = batches.flat().length;
      const notes = notesOn(request.query, reading, all);
      noteChanges(request, notes.preview ? 'nothing' : [`shipment: ${shipped}`]);
      // An import that is cut short can be sent again, because a shipment that is stored already changes nothing.
      for (const steps of notes.preview ? [] : batches)
        await Promise.all(steps.map((step) => settlements.settle(sale, step).then(orThrow)));
      return { shipped, unchanged: parcels.size - shipped, ...notes };
    });
  });
}
