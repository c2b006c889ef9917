import type { TableReading } from '../contract/admin-views.ts';
import { invalid, Refused, refuse } from '../contract/refusals.ts';
import { checker } from '../contract/schema.ts';
import { tidyText } from '../contract/typed-text.ts';
import { Shipment } from '../contract/views.ts';
import { cellError, idIn } from '../files/row.ts';
import { readTable } from '../files/table.ts';
import type { Upload } from '../files/uploads.ts';
import { parseOrderNumber } from '../orders/order-number.ts';
import { messageOf } from '../platform/errors.ts';
import type { Sale } from '../sales/sale.ts';

const MAX_PARCELS = 200_000;
const FIELDS = {
  order: {
    usual: ['order', 'ordernumber', 'orderno', '订单号', '订单编号'],
    exported: ['number', 'orderid', 'reference', 'customerreference', 'sendungsreferenz', 'bestellnummer', '客户单号'],
  },
  trackingNumber: {
    usual: ['trackingnumber', 'trackingno', 'tracking', 'trackingcode', '运单号', '快递单号', '物流单号'],
    exported: ['sendungsnummer', 'waybill', 'waybillnumber'],
  },
  carrier: { usual: ['carrier', 'courier', '快递公司', '物流公司', '承运商'] },
  trackingUrl: { usual: ['trackingurl', 'trackinglink', '物流链接'] },
};
const checkShipment = checker(Shipment);

export interface Parcel {
  row: number;
  shipment: Shipment;
}

/** Gives each parcel by its order's `seq`. A row with no tracking number is one that has not been sent, and is left out. */
export async function readTrackingFile(
  upload: Upload,
  sale: Sale,
): Promise<{ parcels: Map<number, Parcel>; reading: TableReading }> {
  const parcels = new Map<number, Parcel>();
  const reading = await readTable<keyof typeof FIELDS>(upload, { fields: FIELDS, key: 'order' }, (row) => {
    const trackingNumber = tidyText(idIn(row, 'trackingNumber'));
    if (!trackingNumber) return undefined;
    const order = idIn(row, 'order');
    const seq = parseOrderNumber(sale, order);
    if (seq === undefined)
      throw cellError(row.number, 'order', `"${order.slice(0, 40)}" is not the number of an order of this sale.`);
    const { carrier = '', trackingUrl = '' } = row.cells;
    const shipment = { carrier: tidyText(carrier) || undefined, trackingNumber, trackingUrl: trackingUrl || undefined };
    try {
      checkShipment(JSON.parse(JSON.stringify(shipment)));
    } catch (error) {
      throw invalid(`Row ${row.number}: ${messageOf(error)}`);
    }
    const earlier = parcels.get(seq);
    if (earlier && earlier.shipment.trackingNumber !== trackingNumber)
      throw cellError(row.number, 'order', `row ${earlier.row} gives this order another tracking number.`);
    if (parcels.set(seq, { row: row.number, shipment }).size > MAX_PARCELS)
      throw new Refused(refuse('too_large', 'A file has at most 200,000 parcels.'));
    return { order, ...shipment };
  });
  if (parcels.size === 0)
    throw invalid('No row has a tracking number. Fill in the column trackingNumber, or say which column has them.');
  return { parcels, reading };
}
