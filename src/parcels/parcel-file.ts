import type { Details } from '../contract/details.ts';
import { formatMoney, parseMoney } from '../contract/money.ts';
import { plainText } from '../contract/typed-text.ts';
import { unrefundedLinesOf } from '../contract/unrefunded.ts';
import { BYTE_ORDER_MARK, csvOf, textCellOf } from '../files/write-csv.ts';
import { emailOf } from '../orders/email.ts';
import { pagesOfOrders } from '../orders/find-orders.ts';
import { type Order, viewOrder } from '../orders/order.ts';
import type { Sale } from '../sales/sale.ts';
import type { ParcelQueries } from './queries.ts';

const ADDRESS_COLUMNS = ['street', 'district', 'city', 'region', 'postalCode', 'country'] as const;
/** The last two are empty, so that the file can be filled in and imported again. */
const COLUMNS = [
  'order',
  'name',
  'email',
  'phone',
  ...ADDRESS_COLUMNS,
  'contents',
  'skus',
  'units',
  'value',
  'currency',
  'paidOn',
  'notes',
  'carrier',
  'trackingNumber',
];

/** A carrier's program takes digits after an optional plus. So little can do no harm in a spreadsheet either. */
function phoneCellOf(phone: string | undefined, isForExcel: boolean): string {
  const digits = plainText(phone ?? '')
    .replace(/^(\+\d+\s*)\(0\)/, '$1')
    .replace(/(?!^\+)\D/g, '');
  return digits && isForExcel ? `="${digits}"` : digits;
}

/** Gives a CSV row for each paid order that has not been shipped, and still has something to ship. */
export async function* parcelFile(
  queries: ParcelQueries,
  sale: Sale,
  timeZone: string,
  isForExcel: boolean,
): AsyncGenerator<string> {
  // This locale writes a date as ISO 8601 does.
  const dayIn = new Intl.DateTimeFormat('sv', { timeZone });
  const asText = (text: unknown) => textCellOf(text, isForExcel);

  function rowsOf(order: Order, details: Details | null | undefined): unknown[][] {
    const view = viewOrder(sale, order);
    const lines = unrefundedLinesOf(view);
    if (lines.length === 0) return [];
    const value = lines.reduce(
      (sum, line) => sum + BigInt(parseMoney('price', line.unitPrice, sale.decimals)) * BigInt(line.quantity),
      0n,
    );
    const notes = [
      ...(view.disputedAmount ? ['DISPUTED'] : []),
      ...(details?.answers ?? []).map(({ label, answer }) => `${label}: ${answer}`),
    ];
    const listed = (field: 'name' | 'sku') => lines.map((line) => `${line.quantity} x ${line[field]}`).join('; ');
    return [
      [
        ...[view.number, details?.name, emailOf(order, details)].map(asText),
        phoneCellOf(details?.phone, isForExcel),
        ...ADDRESS_COLUMNS.map((part) => asText(details?.address?.[part])),
        listed('name'),
        listed('sku'),
        lines.reduce((sum, { quantity }) => sum + quantity, 0),
        formatMoney(value, sale.decimals),
        sale.currency,
        order.paidAt && dayIn.format(order.paidAt),
        asText(notes.join('; ')),
        '',
        '',
      ],
    ];
  }

  let head = (isForExcel ? BYTE_ORDER_MARK : '') + csvOf([COLUMNS]);
  for await (const orders of pagesOfOrders(queries, sale.id, { state: 'paid', isShipped: false })) {
    const details = await queries.readDetails(sale.id, orders);
    yield head + csvOf(orders.flatMap((order, index) => rowsOf(order, details[index])));
    head = '';
  }
  if (head) yield head;
}
